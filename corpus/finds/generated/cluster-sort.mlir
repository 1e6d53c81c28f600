#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0], CGALayout = [[1], [0]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1, 1, 1], threadsPerWarp = [32, 1, 1, 1], warpsPerCTA = [4, 1, 1, 1], order = [3, 2, 1, 0], CGALayout = [[0, 0, 0, 0], [0, 0, 1, 0]]}>
module attributes {"ttg.num-ctas" = 4 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 1 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32, "ttg.total-num-warps" = 4 : i32} {
  tt.func @f(%arg0: tensor<2xi32, #blocked>) {
    %0 = tt.reshape %arg0 : tensor<2xi32, #blocked> -> tensor<1x1x2x1xi32, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-gpu-to-llvm{compute-capability=100 ptx-version=94})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
