#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [2, 2], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:120", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.tensordesc<32x64xf16, #shared>, %arg2: !tt.tensordesc<16x64xf32, #shared1>, %arg3: !tt.ptr<f32>, %arg4: tensor<16x64xf32, #blocked>) {
    %0 = tt.splat %arg3 : !tt.ptr<f32> -> tensor<1x!tt.ptr<f32>, #blocked1>
    scf.for %arg5 = %arg0 to %arg0 step %arg0  : i32 {
      %1 = scf.for %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %0) -> (tensor<1x!tt.ptr<f32>, #blocked1>)  : i32 {
        scf.yield %0 : tensor<1x!tt.ptr<f32>, #blocked1>
      } {tt.scheduled_max_stage = 2 : i32}
      %2 = scf.for %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %1) -> (tensor<1x!tt.ptr<f32>, #blocked1>)  : i32 {
        %3 = tt.descriptor_load %arg1[%arg0, %arg0] : !tt.tensordesc<32x64xf16, #shared> -> tensor<32x64xf16, #blocked>
        tt.descriptor_reduce add, %arg2[%arg0, %arg0], %arg4 : !tt.tensordesc<16x64xf32, #shared1>, tensor<16x64xf32, #blocked>
        scf.yield %0 : tensor<1x!tt.ptr<f32>, #blocked1>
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
