#blocked = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 1, 32], warpsPerCTA = [1, 2, 2], order = [2, 1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 1, 32], warpsPerCTA = [1, 4, 1], order = [2, 1, 0]}>
#blocked2 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 16, 2], warpsPerCTA = [2, 2, 1], order = [2, 1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<1x16x64xbf16, #blocked>, %arg1: tensor<1x16x32xf32, #blocked1>, %arg2: tensor<1x64x32xf8E5M2, #blocked1>, %arg3: tensor<1x32x2xi8, #blocked2>) {
    %0 = tt.dot_scaled %arg0, %arg2 scale %arg3, %arg1 lhs = bf16 rhs = e5m2 {fastMath = false} : tensor<1x16x64xbf16, #blocked> * tensor<1x64x32xf8E5M2, #blocked1>, tensor<1x32x2xi8, #blocked2> -> tensor<1x16x32xf32, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-accelerate-matmul)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
