#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 4], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 16, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: i32, %arg2: tensor<64x16xf32, #mma>, %arg3: !tt.ptr<f16>) {
    %0 = tt.splat %arg3 : !tt.ptr<f16> -> tensor<64x16x!tt.ptr<f16>, #blocked>
    scf.for %arg4 = %arg0 to %arg1 step %arg0  : i32 {
      %1 = tt.load %0 : tensor<64x16x!tt.ptr<f16>, #blocked>
      %2 = ttg.local_alloc %1 : (tensor<64x16xf16, #blocked>) -> !ttg.memdesc<64x16xf16, #shared, #smem>
      %cst = arith.constant dense<0.000000e+00> : tensor<16x16xf16, #blocked>
      %3 = ttg.local_alloc %cst : (tensor<16x16xf16, #blocked>) -> !ttg.memdesc<16x16xf16, #shared, #smem>
      %4 = ttng.warp_group_dot %2, %3, %arg2 {inputPrecision = 0 : i32} : !ttg.memdesc<64x16xf16, #shared, #smem> * !ttg.memdesc<16x16xf16, #shared, #smem> -> tensor<64x16xf32, #mma>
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
