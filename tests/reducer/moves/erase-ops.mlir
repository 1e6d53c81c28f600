func.func @f(%a: i32) -> f32 {
  %0 = arith.extsi %a : i32 to i64
  %1 = arith.sitofp %0 : i64 to f32
  return %1 : f32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32, %arg1: f32) -> f32 {
    %0 = arith.extsi %arg0 : i32 to i64
    return %arg1 : f32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i32, %arg1: i64) -> f32 {
    %0 = arith.sitofp %arg1 : i64 to f32
    return %0 : f32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i32, %arg1: f32) -> f32 {
    return %arg1 : f32
  }
}
