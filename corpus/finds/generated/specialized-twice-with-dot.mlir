#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 64, transposed = false, elementBitWidth = 32}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<f32>, %arg2: tensor<32x16xf32, #blocked>, %arg3: tensor<32x32xf32, #ttg.dot_op<{opIdx = 0, parent = #blocked}>>) {
    %c0_i32 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %0 = tt.make_tensor_descriptor %arg1, [%c0_i32, %c0_i32], [%c0_i64, %c0_i64] : <f32>, <32x16xf32, #shared>
    scf.for %arg4 = %arg0 to %arg0 step %arg0  : i32 {
      %1 = scf.for %arg5 = %arg0 to %arg0 step %arg0 iter_args(%arg6 = %arg2) -> (tensor<32x16xf32, #blocked>)  : i32 {
        %2 = tt.descriptor_load %0[%arg0, %arg0] : !tt.tensordesc<32x16xf32, #shared> -> tensor<32x16xf32, #blocked>
        %3 = ttg.convert_layout %2 : tensor<32x16xf32, #blocked> -> tensor<32x16xf32, #ttg.dot_op<{opIdx = 1, parent = #blocked}>>
        %4 = tt.dot %arg3, %3, %arg2, inputPrecision = tf32x3 : tensor<32x32xf32, #ttg.dot_op<{opIdx = 0, parent = #blocked}>> * tensor<32x16xf32, #ttg.dot_op<{opIdx = 1, parent = #blocked}>> -> tensor<32x16xf32, #blocked>
        scf.yield %4 : tensor<32x16xf32, #blocked>
      } {tt.warp_specialize}
      tt.descriptor_reduce add, %0[%arg0, %arg0], %1 : !tt.tensordesc<32x16xf32, #shared>, tensor<32x16xf32, #blocked>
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
