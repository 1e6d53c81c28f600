#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 2], order = [1, 0], CGALayout = [[1, 0]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [8, 1], order = [1, 0], CGALayout = [[1, 0]]}>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 8 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<128x64xf8E4M3FN, #blocked>, %arg1: tensor<64x32xf8E5M2, #blocked1>, %arg2: !tt.ptr<f32>, %arg3: tensor<128x32xf32, #blocked1>) {
    %0 = tt.splat %arg2 : !tt.ptr<f32> -> tensor<128x32x!tt.ptr<f32>, #blocked1>
    %1 = tt.dot_scaled %arg0, %arg1, %arg3 lhs = e4m3 rhs = e5m2 {fastMath = false} : tensor<128x64xf8E4M3FN, #blocked> * tensor<64x32xf8E5M2, #blocked1> -> tensor<128x32xf32, #blocked1>
    tt.store %0, %1 : tensor<128x32x!tt.ptr<f32>, #blocked1>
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
