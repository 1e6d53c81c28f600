#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, CGALayout = [[1, 0]]}>
#shared1 = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0], CGALayout = [[1]]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 128 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32, "ttg.total-num-warps" = 4 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<i8>, %arg2: i1) {
    %0 = ttng.reinterpret_tensor_descriptor %arg1 : !tt.ptr<i8> to !tt.tensordesc<1x8xsi32, #shared>
    %1 = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !ttg.memdesc<1x8xi32, #shared, #smem, mutable>
    %2 = ttg.local_alloc {allocation.offset = 32 : i32} : () -> !ttg.memdesc<2xi64, #shared1, #smem, mutable>
    ttng.async_tma_copy_global_to_local %0[%arg0, %arg0] %1, %2, %arg2 : !tt.tensordesc<1x8xsi32, #shared>, !ttg.memdesc<2xi64, #shared1, #smem, mutable> -> !ttg.memdesc<1x8xi32, #shared, #smem, mutable>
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
