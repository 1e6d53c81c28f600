func.func private @zero() -> i32 {
  %0 = arith.constant 0 : i32
  return %0 : i32
}
func.func @f(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = call @zero() : () -> i32
  %3 = arith.ori %0, %1 : i32
  %4 = arith.addi %3, %2 : i32
  %5 = arith.andi %4, %4 : i32
  return %5 : i32
}
// ----- alone 0
module {
  func.func private @zero() -> i32 {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32
    %1 = arith.muli %arg0, %arg0 : i32
    %2 = call @zero() : () -> i32
    %3 = arith.ori %0, %1 : i32
    %4 = arith.addi %3, %2 : i32
    return %4 : i32
  }
}
// ----- alone 1
module {
  func.func private @zero() -> i32 {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32
    %1 = call @zero() : () -> i32
    %2 = arith.ori %0, %0 : i32
    %3 = arith.addi %2, %1 : i32
    %4 = arith.andi %3, %3 : i32
    return %4 : i32
  }
}
// ----- alone 2
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32
    %1 = arith.muli %arg0, %arg0 : i32
    %2 = arith.ori %0, %1 : i32
    return %2 : i32
  }
}
