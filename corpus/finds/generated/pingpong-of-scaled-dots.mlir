#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [4, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 64], warpsPerCTA = [2, 2], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: i32, %arg1: tensor<16x16xf32, #blocked>, %arg2: tensor<16x128xf8E5M2, #blocked1>, %arg3: tensor<64x16xi8, #blocked>, %arg4: tensor<16x128xf8E4M3FN, #blocked1>, %arg5: tensor<128x16xf8E4M3FN, #blocked>) {
    scf.for %arg6 = %arg0 to %arg0 step %arg0  : i32 {
      %0 = tt.dot_scaled %arg2, %arg3, %arg1 lhs = e5m2 rhs = e2m1 {fastMath = false} : tensor<16x128xf8E5M2, #blocked1> * tensor<64x16xi8, #blocked> -> tensor<16x16xf32, #blocked>
      %1 = tt.dot_scaled %arg4, %arg5, %arg1 lhs = e4m3 rhs = e4m3 {fastMath = false} : tensor<16x128xf8E4M3FN, #blocked1> * tensor<128x16xf8E4M3FN, #blocked> -> tensor<16x16xf32, #blocked>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritonamdgpu-block-pingpong{num-stages=4})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
