func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^hop, ^end(%a : i32)
^hop:
  cf.br ^end(%b : i32)
^end(%x: i32):
  return %x : i32
}
// ----- alone 0
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: i32) -> i32 {
    cf.cond_br %arg0, ^bb1(%arg2 : i32), ^bb1(%arg1 : i32)
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb0
    return %0 : i32
  }
}
