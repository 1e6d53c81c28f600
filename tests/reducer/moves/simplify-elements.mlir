tt.func @f(%p: !tt.ptr<bf16>, %n: i64) {
  %0 = tt.addptr %p, %n : !tt.ptr<bf16>, i64
  %1 = arith.constant 1.5 : bf16
  tt.store %0, %1 : !tt.ptr<bf16>
  tt.return
}
// ----- alone 0
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i64) {
    %0 = tt.addptr %arg0, %arg1 : !tt.ptr<f32>, i64
    %cst = arith.constant 1.500000e+00 : f32
    tt.store %0, %cst : !tt.ptr<f32>
    tt.return
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: !tt.ptr<bf16>, %arg1: i32) {
    %0 = tt.addptr %arg0, %arg1 : !tt.ptr<bf16>, i32
    %cst = arith.constant 1.500000e+00 : bf16
    tt.store %0, %cst : !tt.ptr<bf16>
    tt.return
  }
}
