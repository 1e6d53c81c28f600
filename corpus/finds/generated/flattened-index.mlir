module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx1100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32) {
    scf.for %arg1 = %arg0 to %arg0 step %arg0  : i32 {
      %0 = scf.for %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (i32)  : i32 {
        scf.yield %arg0 : i32
      }
    } {tt.flatten}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-fuse-nested-loops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
