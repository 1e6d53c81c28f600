#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<128x16xi8, #blocked>, %arg1: tensor<16x16xi8, #blocked>, %arg2: tensor<128x1xi8, #blocked1>, %arg3: tensor<16x1xi8, #blocked1>, %arg4: tensor<128x16xf32, #blocked>, %arg5: !tt.ptr<f32>) {
    %0 = tt.splat %arg5 : !tt.ptr<f32> -> tensor<128x16x!tt.ptr<f32>, #blocked>
    %1 = tt.dot_scaled %arg0 scale %arg2, %arg1 scale %arg3, %arg4 lhs = e2m1 rhs = e2m1 {fastMath = false} : tensor<128x16xi8, #blocked>, tensor<128x1xi8, #blocked1> * tensor<16x16xi8, #blocked>, tensor<16x1xi8, #blocked1> -> tensor<128x16xf32, #blocked>
    tt.store %0, %1 : tensor<128x16x!tt.ptr<f32>, #blocked>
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
