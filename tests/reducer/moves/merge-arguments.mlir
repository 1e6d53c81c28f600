func.func @f(%a: i32, %x: f32, %b: i32) -> (i32, f32) {
  %0 = arith.muli %a, %b : i32
  return %0, %x : i32, f32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32, %arg1: f32) -> (i32, f32) {
    %0 = arith.muli %arg0, %arg0 : i32
    return %0, %arg1 : i32, f32
  }
}
