#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [32, 1], warpsPerCTA = [1, 1], order = [1, 0], CGALayout = [[0, 1], [0, 2]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 1], order = [1, 0], CGALayout = [[1, 0], [2, 0]]}>
#blocked2 = #ttg.blocked<{sizePerThread = [2, 2], threadsPerWarp = [2, 16], warpsPerCTA = [1, 1], order = [1, 0], CGALayout = [[1, 0], [2, 0]]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 16, CGALayout = [[1, 0], [2, 0]]}>
module attributes {"ttg.num-ctas" = 4 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.tensordesc<1x32xbf16, #shared>, %arg2: tensor<8xi32, #ttg.slice<{dim = 0, parent = #blocked}>>) {
    scf.for %arg3 = %arg0 to %arg0 step %arg0  : i32 {
      %0 = tt.descriptor_gather %arg1[%arg2, %arg0] {loop.cluster = 2 : i32, loop.stage = 0 : i32} : (!tt.tensordesc<1x32xbf16, #shared>, tensor<8xi32, #ttg.slice<{dim = 0, parent = #blocked}>>, i32) -> tensor<8x32xbf16, #blocked1>
      %1 = ttg.convert_layout %0 {loop.cluster = 0 : i32, loop.stage = 2 : i32} : tensor<8x32xbf16, #blocked1> -> tensor<8x32xbf16, #ttg.dot_op<{opIdx = 0, parent = #blocked2}>>
    } {tt.scheduled_max_stage = 2 : i32}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-pipeline{dump-intermediate-steps=false num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
