func.func @f(%v0: i32, %a: i32) -> i32 {
  %v1 = arith.addi %v0, %a : i32
  %v2 = arith.addi %v1, %a : i32
  %v3 = arith.addi %v2, %a : i32
  %v4 = arith.addi %v3, %a : i32
  %v5 = arith.addi %v4, %a : i32
  %v6 = arith.addi %v5, %a : i32
  %v7 = arith.addi %v6, %a : i32
  %v8 = arith.addi %v7, %a : i32
  %v9 = arith.muli %v8, %a : i32
  %v10 = arith.addi %v9, %a : i32
  %v11 = arith.addi %v10, %a : i32
  %v12 = arith.addi %v11, %a : i32
  %v13 = arith.addi %v12, %a : i32
  %v14 = arith.addi %v13, %a : i32
  %v15 = arith.addi %v14, %a : i32
  %v16 = arith.addi %v15, %a : i32
  %v17 = arith.addi %v16, %a : i32
  return %v17 : i32
}
// ----- alone 0
module {
  func.func @f(%arg0: i32, %arg1: i32) -> i32 {
    %0 = arith.muli %arg0, %arg1 : i32
    return %0 : i32
  }
}
