#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 4], order = [0, 1]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 4], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 3, versionMinor = 0, warpsPerCTA = [4, 1], instrShape = [16, 16, 16]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 32, transposed = false, elementBitWidth = 16}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f16>, %arg1: i32, %arg2: i32, %arg3: tensor<64x16xf32, #mma>) {
    %cst = arith.constant dense<0> : tensor<16x16xi32, #blocked>
    %0 = ttg.convert_layout %cst : tensor<16x16xi32, #blocked> -> tensor<16x16xi32, #blocked1>
    %1 = tt.splat %arg0 : !tt.ptr<f16> -> tensor<16x16x!tt.ptr<f16>, #blocked>
    %2 = tt.addptr %1, %cst : tensor<16x16x!tt.ptr<f16>, #blocked>, tensor<16x16xi32, #blocked>
    scf.for %arg4 = %arg1 to %arg2 step %arg1  : i32 {
      %cst_0 = arith.constant dense<0.000000e+00> : tensor<64x16xf16, #blocked1>
      %3 = ttg.local_alloc %cst_0 : (tensor<64x16xf16, #blocked1>) -> !ttg.memdesc<64x16xf16, #shared, #smem>
      %4 = tt.load %2 : tensor<16x16x!tt.ptr<f16>, #blocked>
      %5 = ttg.local_alloc %4 : (tensor<16x16xf16, #blocked>) -> !ttg.memdesc<16x16xf16, #shared, #smem>
      %6 = ttng.warp_group_dot %3, %5, %arg3 {inputPrecision = 0 : i32} : !ttg.memdesc<64x16xf16, #shared, #smem> * !ttg.memdesc<16x16xf16, #shared, #smem> -> tensor<64x16xf32, #mma>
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
