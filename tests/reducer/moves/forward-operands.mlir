func.func @f(%a: i32) -> i32 {
  %0 = arith.sitofp %a : i32 to f32
  %1 = arith.negf %0 : f32
  %2 = arith.fptosi %1 : f32 to i32
  return %2 : i32
}
// ----- batched 0
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.sitofp %arg0 : i32 to f32
    %1 = arith.fptosi %0 : f32 to i32
    return %1 : i32
  }
}
// ----- alone 0
module {
  func.func @f(%arg0: i32) -> i32 {
    %0 = arith.sitofp %arg0 : i32 to f32
    %1 = arith.negf %0 : f32
    return %arg0 : i32
  }
}
