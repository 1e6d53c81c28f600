#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#linear = #ttg.linear<{register = [[0, 1], [0, 2], [0, 4], [0, 8], [0, 16]], lane = [[1, 0], [2, 0], [4, 0], [8, 0], [0, 32]], warp = [[16, 0], [32, 0]], block = []}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = true, elementBitWidth = 32}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 64, colStride = 1>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: tensor<64x32xf32, #blocked>, %arg2: tensor<64x64xf32, #linear>, %arg3: i1, %arg4: tensor<32x64xf32, #blocked>) {
    %0 = scf.for %arg5 = %arg0 to %arg0 step %arg0 iter_args(%arg6 = %arg2) -> (tensor<64x64xf32, #linear>)  : i32 {
      %result, %token = ttng.tmem_alloc : () -> (!ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>, !ttg.async.token)
      %1 = ttng.tmem_store %arg2, %result[%token], %arg3 : tensor<64x64xf32, #linear> -> !ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>
      %2 = scf.for %arg7 = %arg0 to %arg0 step %arg0 iter_args(%arg8 = %1) -> (!ttg.async.token)  : i32 {
        %4 = ttg.local_alloc %arg1 : (tensor<64x32xf32, #blocked>) -> !ttg.memdesc<64x32xf32, #shared, #smem>
        %5 = ttg.local_alloc %arg4 : (tensor<32x64xf32, #blocked>) -> !ttg.memdesc<32x64xf32, #shared1, #smem>
        %6 = ttng.tc_gen5_mma %4, %5, %result[%arg8], %arg3, %arg3 : !ttg.memdesc<64x32xf32, #shared, #smem>, !ttg.memdesc<32x64xf32, #shared1, #smem>, !ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable>
        scf.yield %6 : !ttg.async.token
      } {tt.warp_specialize}
      %3:2 = scf.if %arg3 -> (tensor<64x64xf32, #linear>, !ttg.async.token) {
        %result_0, %token_1 = ttng.tmem_load %result[%2] : !ttg.memdesc<64x64xf32, #tmem, #ttng.tensor_memory, mutable> -> tensor<64x64xf32, #linear>
        scf.yield %arg2, %token_1 : tensor<64x64xf32, #linear>, !ttg.async.token
      } else {
        scf.yield %arg2, %2 : tensor<64x64xf32, #linear>, !ttg.async.token
      }
      scf.yield %3#0 : tensor<64x64xf32, #linear>
    }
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
