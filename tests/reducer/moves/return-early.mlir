func.func @f(%c: i1) {
  cf.br ^loop
^loop:
  cf.cond_br %c, ^loop, ^end
^end:
  return
}
// ----- batched 0
module {
  func.func @f(%arg0: i1) {
    return
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1) {
    cf.br ^bb1
  ^bb1:  // pred: ^bb0
    return
  }
}
