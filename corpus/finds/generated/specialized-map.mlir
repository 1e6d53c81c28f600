#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: i32, %arg2: tensor<1xf32, #blocked>) {
    scf.for %arg3 = %arg1 to %arg0 step %arg0  : i32 {
      %0 = "tt.map_elementwise"(%arg2, %arg2) <{pack = 1 : i32}> ({
      ^bb0(%arg4: f32, %arg5: f32):
        %cst = arith.constant 0.000000e+00 : f32
        tt.map_elementwise.return %cst : f32
      }) : (tensor<1xf32, #blocked>, tensor<1xf32, #blocked>) -> tensor<1xf32, #blocked>
    } {tt.warp_specialize}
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
