module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:80", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i1, %arg1: i32) {
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.for %arg2 = %arg1 to %arg1 step %arg1  : i32 {
      } {tt.warp_specialize}
      scf.yield
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(nvgpu-warp-specialization{dump-intermediate-steps=false num-stages=2})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
