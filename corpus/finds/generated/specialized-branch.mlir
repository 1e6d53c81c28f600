#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [2, 2], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, rank = 1}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:120", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.tensordesc<64x64xf16, #shared>, %arg2: !tt.ptr<f32>, %arg3: !tt.tensordesc<32xsi32, #shared1>, %arg4: i1, %arg5: tensor<32xi32, #blocked>) {
    %0 = tt.splat %arg2 : !tt.ptr<f32> -> tensor<1x!tt.ptr<f32>, #blocked>
    scf.for %arg6 = %arg0 to %arg0 step %arg0  : i32 {
      %1 = scf.for %arg7 = %arg0 to %arg0 step %arg0 iter_args(%arg8 = %0) -> (tensor<1x!tt.ptr<f32>, #blocked>)  : i32 {
        %2 = tt.descriptor_load %arg1[%arg0, %arg0] : !tt.tensordesc<64x64xf16, #shared> -> tensor<64x64xf16, #blocked1>
        %3 = scf.if %arg4 -> (tensor<1x!tt.ptr<f32>, #blocked>) {
          tt.descriptor_reduce add, %arg3[%arg0], %arg5 : !tt.tensordesc<32xsi32, #shared1>, tensor<32xi32, #blocked>
          scf.yield %0 : tensor<1x!tt.ptr<f32>, #blocked>
        } else {
          scf.yield %0 : tensor<1x!tt.ptr<f32>, #blocked>
        }
        scf.yield %3 : tensor<1x!tt.ptr<f32>, #blocked>
      } {tt.scheduled_max_stage = 2 : i32}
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
