#blocked = #ttg.blocked<{sizePerThread = [1, 2], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0], CGALayout = [[1]]}>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func private @f(%arg0: tensor<32xf32, #ttg.slice<{dim = 1, parent = #blocked}>>, %arg1: tensor<32xf32, #blocked1>, %arg2: f32) attributes {noinline = true} {
    %0 = "tt.reduce"(%arg1) <{axis = 0 : i32}> ({
    ^bb0(%arg3: f32, %arg4: f32):
      tt.reduce.return %arg2 : f32
    }) : (tensor<32xf32, #blocked1>) -> f32
    %1 = ttg.convert_layout %arg0 : tensor<32xf32, #ttg.slice<{dim = 1, parent = #blocked}>> -> tensor<32xf32, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(triton-nvidia-gpu-membar{compute-capability=90 ptx-version=94})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
