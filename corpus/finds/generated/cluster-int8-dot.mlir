#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [16, 2], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[0, 1], [0, 2]]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 8], threadsPerWarp = [4, 8], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[0, 0], [0, 0]]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = false, elementBitWidth = 8, CGALayout = [[0, 0], [0, 0]]}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 8, CGALayout = [[0, 1], [0, 2]]}>
#smem = #ttg.shared_memory
#tmem = #ttng.tensor_memory_encoding<blockM = 64, blockN = 8, colStride = 1, CGALayout = [[0, 1], [0, 2]]>
module attributes {"ttg.num-ctas" = 4 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 4616 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32, "ttg.total-num-warps" = 4 : i32} {
  tt.func @f(%arg0: tensor<64x32xi8, #blocked>, %arg1: i1, %arg2: tensor<64x64xi8, #blocked1>) {
    %0 = ttg.local_alloc %arg2 {allocation.offset = 0 : i32} : (tensor<64x64xi8, #blocked1>) -> !ttg.memdesc<64x64xi8, #shared, #smem>
    %1 = ttg.local_alloc %arg0 {allocation.offset = 4096 : i32} : (tensor<64x32xi8, #blocked>) -> !ttg.memdesc<64x32xi8, #shared1, #smem>
    %result = ttng.tmem_alloc {tensor_memory_col_offset = 0 : i32, tensor_memory_row_offset = 0 : i32} : () -> !ttg.memdesc<64x32xi32, #tmem, #ttng.tensor_memory, mutable>
    ttng.tc_gen5_mma %0, %1, %result, %arg1, %arg1 {is_async} : !ttg.memdesc<64x64xi8, #shared, #smem>, !ttg.memdesc<64x32xi8, #shared1, #smem>, !ttg.memdesc<64x32xi32, #tmem, #ttng.tensor_memory, mutable>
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
