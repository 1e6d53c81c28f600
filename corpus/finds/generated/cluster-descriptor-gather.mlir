#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 4], order = [1, 0], CGALayout = [[0, 1], [0, 2]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0], [2, 0]]}>
#blocked2 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [8, 4], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[0, 1], [0, 2]]}>
#blocked3 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 16, 2], warpsPerCTA = [1, 1, 4], order = [0, 1, 2], CGALayout = [[0, 0, 1], [0, 0, 2]]}>
#blocked4 = #ttg.blocked<{sizePerThread = [1, 1, 1], threadsPerWarp = [1, 8, 4], warpsPerCTA = [2, 2, 1], order = [2, 1, 0], CGALayout = [[0, 0, 1], [0, 0, 2]]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, CGALayout = [[0, 1], [0, 2]]}>
module attributes {"ttg.num-ctas" = 4 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.tensordesc<1x16xsi32, #shared>, %arg1: i32, %arg2: tensor<16xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, %arg3: !tt.ptr<i32>) {
    %0 = tt.splat %arg3 : !tt.ptr<i32> -> tensor<16x16x!tt.ptr<i32>, #blocked1>
    %1 = tt.descriptor_gather %arg0[%arg2, %arg1] : (!tt.tensordesc<1x16xsi32, #shared>, tensor<16xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32) -> tensor<16x16xi32, #blocked2>
    %2 = ttg.convert_layout %1 : tensor<16x16xi32, #blocked2> -> tensor<16x16xi32, #ttg.slice<{dim = 0, parent = #blocked3}>>
    %3 = tt.expand_dims %2 {axis = 0 : i32} : tensor<16x16xi32, #ttg.slice<{dim = 0, parent = #blocked3}>> -> tensor<1x16x16xi32, #blocked3>
    %4 = ttg.convert_layout %3 : tensor<1x16x16xi32, #blocked3> -> tensor<1x16x16xi32, #blocked4>
    %5 = tt.broadcast %4 : tensor<1x16x16xi32, #blocked4> -> tensor<16x16x16xi32, #blocked4>
    %6 = "tt.reduce"(%5) <{axis = 1 : i32}> ({
    ^bb0(%arg4: i32, %arg5: i32):
      tt.reduce.return %arg1 : i32
    }) : (tensor<16x16x16xi32, #blocked4>) -> tensor<16x16xi32, #ttg.slice<{dim = 1, parent = #blocked4}>>
    %7 = ttg.convert_layout %6 : tensor<16x16xi32, #ttg.slice<{dim = 1, parent = #blocked4}>> -> tensor<16x16xi32, #blocked1>
    tt.store %0, %7 : tensor<16x16x!tt.ptr<i32>, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(triton-nvidia-tma-lowering)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
