#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 16, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = true, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f16>, %arg1: tensor<64x16xf32, #mma>, %arg2: i32, %arg3: i32) {
    %c0_i64 = arith.constant 0 : i64
    %c0_i32 = arith.constant 0 : i32
    %0 = tt.make_tensor_descriptor %arg0, [%c0_i32, %c0_i32], [%c0_i64, %c0_i64] : <f16>, <64x32xf16>
    %1 = scf.for %arg4 = %arg3 to %arg2 step %arg2 iter_args(%arg5 = %arg1) -> (tensor<64x16xf32, #mma>)  : i32 {
      %2 = tt.descriptor_load %0[%arg2, %arg2] : !tt.tensordesc<64x32xf16> -> tensor<64x32xf16, #blocked>
      %3 = ttg.local_alloc %2 : (tensor<64x32xf16, #blocked>) -> !ttg.memdesc<64x32xf16, #shared, #smem>
      %cst = arith.constant dense<0.000000e+00> : tensor<32x16xf16, #blocked>
      %4 = ttg.local_alloc %cst : (tensor<32x16xf16, #blocked>) -> !ttg.memdesc<32x16xf16, #shared1, #smem>
      %5 = ttng.warp_group_dot %3, %4, %arg5 {inputPrecision = 0 : i32} : !ttg.memdesc<64x32xf16, #shared, #smem> * !ttg.memdesc<32x16xf16, #shared1, #smem> -> tensor<64x16xf32, #mma>
      scf.yield %arg1 : tensor<64x16xf32, #mma>
    } {tt.warp_specialize}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(nvgpu-warp-specialization{dump-intermediate-steps=false num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
