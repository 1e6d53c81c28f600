func.func @f(%a: i32, %b: f32) -> (i32, f32) {
  return %a, %b : i32, f32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32, %arg1: f32) -> i32 {
    return %arg0 : i32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i32, %arg1: f32) -> f32 {
    return %arg1 : f32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i32, %arg1: f32) {
    return
  }
}
