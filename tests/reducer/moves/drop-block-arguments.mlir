func.func @f(%c: i1, %a: i32, %b: f32) -> i32 {
  cf.cond_br %c, ^end(%a, %b : i32, f32), ^end(%a, %b : i32, f32)
^end(%x: i32, %y: f32):
  return %x : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: f32, %arg3: i32) -> i32 {
    cf.cond_br %arg0, ^bb1(%arg2 : f32), ^bb1(%arg2 : f32)
  ^bb1(%0: f32):  // 2 preds: ^bb0, ^bb0
    return %arg3 : i32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: f32) -> i32 {
    cf.cond_br %arg0, ^bb1(%arg1 : i32), ^bb1(%arg1 : i32)
  ^bb1(%0: i32):  // 2 preds: ^bb0, ^bb0
    return %0 : i32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: f32, %arg3: i32) -> i32 {
    cf.cond_br %arg0, ^bb1, ^bb1
  ^bb1:  // 2 preds: ^bb0, ^bb0
    return %arg3 : i32
  }
}
// ----- alone 0
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: f32) -> i32 {
    cf.cond_br %arg0, ^bb1(%arg2 : f32), ^bb1(%arg2 : f32)
  ^bb1(%0: f32):  // 2 preds: ^bb0, ^bb0
    return %arg1 : i32
  }
}
