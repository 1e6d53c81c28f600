#blocked = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 1, 32], warpsPerCTA = [1, 4, 1], order = [2, 1, 0], CGALayout = [[0, 1, 0], [0, 2, 0]]}>
module attributes {"ttg.num-ctas" = 4 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<1x32x32xf8E5M2, #blocked>, %arg1: tensor<1x16x32xi8, #blocked>, %arg2: tensor<1x32x32xf32, #blocked>, %arg3: !tt.ptr<f32>) {
    %0 = tt.splat %arg3 : !tt.ptr<f32> -> tensor<1x32x32x!tt.ptr<f32>, #blocked>
    %1 = tt.dot_scaled %arg0, %arg1, %arg2 lhs = e5m2 rhs = e2m1 {fastMath = false} : tensor<1x32x32xf8E5M2, #blocked> * tensor<1x16x32xi8, #blocked> -> tensor<1x32x32xf32, #blocked>
    tt.store %0, %1 : tensor<1x32x32x!tt.ptr<f32>, #blocked>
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
