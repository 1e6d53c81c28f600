module {
  tt.func @f(%arg0: i32, %arg1: f32, %arg2: !tt.ptr<f32>) {
    %0 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg1) -> (f32)  : i32 {
      scf.yield %arg1 : f32
    } {tt.warp_specialize}
    tt.store %arg2, %0 : !tt.ptr<f32>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-automatic-warp-specialization{num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
