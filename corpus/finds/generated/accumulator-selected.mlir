#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#linear = #ttg.linear<{register = [[0, 1], [0, 2], [0, 4], [0, 8]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 16]], warp = [[16, 0], [32, 0]], block = []}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = true, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 32, colStride = 1>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: tensor<64x32xf32, #linear>, %arg2: i1, %arg3: tensor<64x32xf16, #blocked>, %arg4: tensor<64x64xf16, #blocked>, %arg5: tensor<64x32xi1, #linear>) {
    %0 = scf.for %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %arg1) -> (tensor<64x32xf32, #linear>)  : i32 {
      %1 = arith.select %arg5, %arg1, %arg7 : tensor<64x32xi1, #linear>, tensor<64x32xf32, #linear>
      %2 = ttg.local_alloc %arg4 : (tensor<64x64xf16, #blocked>) -> !ttg.memdesc<64x64xf16, #shared, #smem>
      %3 = ttg.local_alloc %arg3 : (tensor<64x32xf16, #blocked>) -> !ttg.memdesc<64x32xf16, #shared1, #smem>
      %result, %token = ttng.tmem_alloc %1 : (tensor<64x32xf32, #linear>) -> (!ttg.memdesc<64x32xf32, #tmem, #ttng.tensor_memory, mutable>, !ttg.async.token)
      %4 = ttng.tc_gen5_mma %2, %3, %result[%token], %arg2, %arg2 : !ttg.memdesc<64x64xf16, #shared, #smem>, !ttg.memdesc<64x32xf16, #shared1, #smem>, !ttg.memdesc<64x32xf32, #tmem, #ttng.tensor_memory, mutable>
      %result_0, %token_1 = ttng.tmem_load %result[%4] : !ttg.memdesc<64x32xf32, #tmem, #ttng.tensor_memory, mutable> -> tensor<64x32xf32, #linear>
      scf.yield %result_0 : tensor<64x32xf32, #linear>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-hoist-tmem-alloc{post-pipeline=false})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
