#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 4], order = [1, 0]}>
#linear = #ttg.linear<{register = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 32]], warp = [[16, 0], [32, 0]], block = []}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 64, colStride = 1>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: i1, %arg2: tensor<16x64xbf16, #blocked>, %arg3: tensor<64x16xbf16, #blocked>) {
    %false = arith.constant false
    %cst = arith.constant dense<0.000000e+00> : tensor<64x64xf32, #linear>
    scf.for %arg4 = %arg0 to %arg0 step %arg0  : i32 {
      %result, %token = ttng.tmem_alloc : () -> (!ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>, !ttg.async.token)
      %0 = ttng.tmem_store %cst, %result[%token], %arg1 : tensor<64x64xf32, #linear> -> !ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>
      %1:2 = scf.for %arg5 = %arg0 to %arg0 step %arg0 iter_args(%arg6 = %false, %arg7 = %0) -> (i1, !ttg.async.token)  : i32 {
        %2 = ttg.local_alloc %arg3 : (tensor<64x16xbf16, #blocked>) -> !ttg.memdesc<64x16xbf16, #shared, #smem>
        %3 = ttg.local_alloc %arg2 : (tensor<16x64xbf16, #blocked>) -> !ttg.memdesc<16x64xbf16, #shared1, #smem>
        %4 = ttng.tc_gen5_mma %2, %3, %result[%arg7], %arg6, %arg1 : !ttg.memdesc<64x16xbf16, #shared, #smem>, !ttg.memdesc<16x64xbf16, #shared1, #smem>, !ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>
        scf.yield %arg1, %4 : i1, !ttg.async.token
      }
    } {tt.warp_specialize}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-automatic-warp-specialization{num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
