func.func @f(%a: i32) -> i32 {
  %0 = arith.constant 7 : i32
  %1 = arith.muli %0, %a : i32
  return %1 : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32) -> i32 {
    %c7_i32 = arith.constant 7 : i32
    %0 = arith.muli %arg0, %arg0 : i32
    return %0 : i32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i32) -> i32 {
    %c7_i32 = arith.constant 7 : i32
    %0 = arith.muli %c7_i32, %arg0 : i32
    return %arg0 : i32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i32) -> i32 {
    %c7_i32 = arith.constant 7 : i32
    %0 = arith.muli %arg0, %arg0 : i32
    return %arg0 : i32
  }
}
