func.func @f(%c: i1, %a: i32) -> i32 {
  cf.cond_br %c, ^twice, ^end(%a : i32)
^twice:
  %0 = arith.addi %a, %a : i32
  cf.br ^end(%0 : i32)
^end(%r: i32):
  return %r : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    %0 = arith.addi %arg1, %arg1 : i32
    cf.br ^bb2(%0 : i32)
  ^bb2(%1: i32):  // pred: ^bb1
    return %1 : i32
  }
}
// ----- alone 0
module {
  func.func @f(%arg0: i1, %arg1: i32) -> i32 {
    cf.br ^bb1(%arg1 : i32)
  ^bb1(%0: i32):  // pred: ^bb0
    return %0 : i32
  }
}
