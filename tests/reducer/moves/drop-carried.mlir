func.func @f(%n: index, %a: i32, %b: f32) -> (i32, f32) {
  %0:2 = scf.for %i = %n to %n step %n iter_args(%x = %a, %y = %b) -> (i32, f32) {
    %1 = arith.addi %x, %x : i32
    scf.yield %1, %y : i32, f32
  }
  return %0#0, %0#1 : i32, f32
}
// ----- batched 0
module {
  func.func @f(%arg0: index, %arg1: i32, %arg2: f32) -> (i32, f32) {
    %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg1) -> (i32) {
      %1 = arith.addi %arg4, %arg4 : i32
      scf.yield %1 : i32
    }
    return %0, %arg2 : i32, f32
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: index, %arg1: i32, %arg2: f32) -> (i32, f32) {
    %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2) -> (f32) {
      %1 = arith.addi %arg1, %arg1 : i32
      scf.yield %arg4 : f32
    }
    return %arg1, %0 : i32, f32
  }
}
// ----- all batched
module {
  func.func @f(%arg0: index, %arg1: i32, %arg2: f32) -> (i32, f32) {
    scf.for %arg3 = %arg0 to %arg0 step %arg0 {
      %0 = arith.addi %arg1, %arg1 : i32
    }
    return %arg1, %arg2 : i32, f32
  }
}
