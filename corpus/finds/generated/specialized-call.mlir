module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i32, %arg2: i32) {
    scf.for %arg3 = %arg1 to %arg2 step %arg1  : i32 {
      tt.call @f1(%arg0) : (!tt.ptr<f32>) -> ()
    } {tt.warp_specialize}
    tt.return
  }
  tt.func private @f1(%arg0: !tt.ptr<f32>) {
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(nvgpu-warp-specialization{dump-intermediate-steps=false num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
