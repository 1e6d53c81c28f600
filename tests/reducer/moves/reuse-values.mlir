func.func @f(%c: i1, %a: i32, %x: f32) -> i32 {
  scf.if %c {
    %hidden = arith.constant 5 : i32
  }
  %0 = arith.fptosi %x : f32 to i32
  return %0 : i32
}
// ----- alone 0
module {
  func.func @f(%arg0: i1, %arg1: i32, %arg2: f32) -> i32 {
    scf.if %arg0 {
      %c5_i32 = arith.constant 5 : i32
    }
    return %arg1 : i32
  }
}
