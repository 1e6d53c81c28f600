#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [16, 1], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [2, 1], threadsPerWarp = [2, 16], warpsPerCTA = [16, 1], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 16 : i32, ttg.shared = 6144 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32, "ttg.total-num-warps" = 16 : i32} {
  tt.func @f(%arg0: tensor<32x16xi8, #blocked>) {
    %0 = ttg.fp4_to_fp %arg0 {axis = 0 : i32} : tensor<32x16xi8, #blocked> -> tensor<64x16xbf16, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-gpu-to-llvm{compute-capability=90 ptx-version=94})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
