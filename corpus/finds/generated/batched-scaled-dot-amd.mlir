#blocked = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 2, 32], warpsPerCTA = [1, 4, 1], order = [2, 1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 4, 16], warpsPerCTA = [1, 4, 1], order = [2, 1, 0]}>
#blocked2 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [2, 16, 2], warpsPerCTA = [4, 1, 1], order = [2, 1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: tensor<1x16x32xi8, #blocked>, %arg1: tensor<1x16x16xf32, #blocked1>, %arg2: tensor<1x64x16xf8E5M2, #blocked1>, %arg3: !tt.ptr<f32>) {
    %cst = arith.constant dense<0> : tensor<1x16x2xi8, #blocked2>
    %0 = tt.splat %arg3 : !tt.ptr<f32> -> tensor<1x16x16x!tt.ptr<f32>, #blocked1>
    %1 = tt.dot_scaled %arg0 scale %cst, %arg2, %arg1 lhs = e2m1 rhs = e5m2 {fastMath = true} : tensor<1x16x32xi8, #blocked>, tensor<1x16x2xi8, #blocked2> * tensor<1x64x16xf8E5M2, #blocked1> -> tensor<1x16x16xf32, #blocked1>
    tt.store %0, %1 : tensor<1x16x16x!tt.ptr<f32>, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritonamdgpu-accelerate-matmul{gfx-arch=gfx950 kPack=1 matrix-instruction-size=0})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
