func.func @f(%c: i1, %a: i32) -> i32 {
  %0 = scf.if %c -> i32 {
    %1 = arith.addi %a, %a : i32
    scf.yield %1 : i32
  } else {
    %1 = affine.for %i = 0 to 4 iter_args(%x = %a) -> i32 {
      %2 = arith.muli %x, %a : i32
      affine.yield %2 : i32
    }
    scf.yield %1 : i32
  }
  return %0 : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    %0 = arith.addi %arg1, %arg1 : i32
    return %0 : i32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    %0 = scf.if %arg0 -> (i32) {
      %1 = arith.addi %arg1, %arg1 : i32
      scf.yield %1 : i32
    } else {
      %1 = arith.muli %arg1, %arg1 : i32
      scf.yield %1 : i32
    }
    return %0 : i32
  }
}
// ----- alone 0
module {
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    %0 = affine.for %arg2 = 0 to 4 iter_args(%arg3 = %arg1) -> (i32) {
      %1 = arith.muli %arg3, %arg1 : i32
      affine.yield %1 : i32
    }
    return %0 : i32
  }
}
