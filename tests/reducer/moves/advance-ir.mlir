func.func @f(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}
{-# external_resources: { mlir_reproducer: { pipeline: "cse,canonicalize,sccp" } } #-}
// ----- alone 0
// builtin.module(sccp)
module {
  func.func @f(%arg0: i32) -> i32 {
    %c0_i32 = arith.constant 0 : i32
    return %c0_i32 : i32
  }
}
// ----- alone 1
// builtin.module(canonicalize,sccp)
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32
    %1 = arith.subi %0, %0 : i32
    return %1 : i32
  }
}
