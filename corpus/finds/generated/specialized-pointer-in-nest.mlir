#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = false, elementBitWidth = 32}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, rank = 1}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<f32>, %arg2: tensor<16xf32, #blocked>) {
    %c0_i32 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %0 = tt.make_tensor_descriptor %arg1, [%c0_i32, %c0_i32], [%c0_i64, %c0_i64] : <f32>, <32x16xf32, #shared>
    %1:2 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %arg2, %arg5 = %arg1) -> (tensor<16xf32, #blocked>, !tt.ptr<f32>)  : i32 {
      %3 = tt.descriptor_load %0[%arg0, %arg0] : !tt.tensordesc<32x16xf32, #shared> -> tensor<32x16xf32, #blocked1>
      %4 = scf.for %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %arg1) -> (!tt.ptr<f32>)  : i32 {
        scf.yield %arg1 : !tt.ptr<f32>
      }
      scf.yield %arg2, %4 : tensor<16xf32, #blocked>, !tt.ptr<f32>
    } {tt.warp_specialize}
    %2 = tt.make_tensor_descriptor %arg1, [%c0_i32], [%c0_i64] : <f32>, <16xf32, #shared1>
    tt.descriptor_store %2[%arg0], %1#0 : !tt.tensordesc<16xf32, #shared1>, tensor<16xf32, #blocked>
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
