#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [2, 2], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, rank = 1}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:120", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.tensordesc<64x64xf16, #shared>, %arg1: !tt.ptr<f32>, %arg2: !tt.tensordesc<32xsi32, #shared1>, %arg3: i32, %arg4: tensor<1x1xf32, #blocked>, %arg5: tensor<32xi32, #blocked1>) {
    %0 = tt.splat %arg1 : !tt.ptr<f32> -> tensor<1x!tt.ptr<f32>, #blocked1>
    %1 = scf.for %arg6 = %arg3 to %arg3 step %arg3 iter_args(%arg7 = %0) -> (tensor<1x!tt.ptr<f32>, #blocked1>)  : i32 {
      %2:2 = scf.for %arg8 = %arg3 to %arg3 step %arg3 iter_args(%arg9 = %arg4, %arg10 = %0) -> (tensor<1x1xf32, #blocked>, tensor<1x!tt.ptr<f32>, #blocked1>)  : i32 {
        tt.descriptor_reduce add, %arg2[%arg3], %arg5 : !tt.tensordesc<32xsi32, #shared1>, tensor<32xi32, #blocked1>
        scf.yield %arg4, %0 : tensor<1x1xf32, #blocked>, tensor<1x!tt.ptr<f32>, #blocked1>
      }
      %3 = tt.descriptor_load %arg0[%arg3, %arg3] : !tt.tensordesc<64x64xf16, #shared> -> tensor<64x64xf16, #blocked>
      scf.yield %2#1 : tensor<1x!tt.ptr<f32>, #blocked1>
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
