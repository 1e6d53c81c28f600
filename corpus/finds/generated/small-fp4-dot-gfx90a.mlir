#mma = #ttg.amd_mfma<{version = 2, warpsPerCTA = [2, 2], instrShape = [4, 64, 64], isTransposed = false}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 8192 : i32, ttg.target = "hip:gfx90a", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: tensor<8x32xi8, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>>, %arg1: tensor<8x64xbf16, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 4}>>) {
    %0 = amdg.scaled_upcast_fp4 %arg0 scale %arg1 {axis = 1 : i32} : tensor<8x32xi8, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 2}>>, tensor<8x64xbf16, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 4}>> -> tensor<8x64xf16, #ttg.dot_op<{opIdx = 0, parent = #mma, kWidth = 4}>>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-amdgpu-to-llvm{ftz=true gfx-arch=gfx90a})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
