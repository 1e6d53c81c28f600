#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
#blocked2 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [2, 2], order = [1, 0]}>
#shared = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 16}>
#shared1 = #ttg.nvmma_shared<{swizzlingByteWidth = 128, transposed = false, elementBitWidth = 32}>
#shared2 = #ttg.nvmma_shared<{swizzlingByteWidth = 0, transposed = false, elementBitWidth = 32, rank = 1}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:120", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.tensordesc<64x64xf16, #shared>, %arg2: !tt.tensordesc<64x32xf32, #shared1>, %arg3: !tt.tensordesc<64xsi32, #shared2>, %arg4: tensor<64xi32, #blocked>, %arg5: tensor<64x32xf32, #blocked1>, %arg6: tensor<64x32xf16, #ttg.dot_op<{opIdx = 1, parent = #blocked1}>>, %arg7: tensor<64x64xf16, #ttg.dot_op<{opIdx = 0, parent = #blocked1}>>) {
    %0 = scf.for %arg8 = %arg0 to %arg0 step %arg0 iter_args(%arg9 = %arg4) -> (tensor<64xi32, #blocked>)  : i32 {
      %1:2 = scf.for %arg10 = %arg0 to %arg0 step %arg0 iter_args(%arg11 = %arg9, %arg12 = %arg5) -> (tensor<64xi32, #blocked>, tensor<64x32xf32, #blocked1>)  : i32 {
        %3 = tt.descriptor_load %arg2[%arg0, %arg0] : !tt.tensordesc<64x32xf32, #shared1> -> tensor<64x32xf32, #blocked1>
        %4 = arith.truncf %3 : tensor<64x32xf32, #blocked1> to tensor<64x32xf16, #blocked1>
        %5 = ttg.convert_layout %4 : tensor<64x32xf16, #blocked1> -> tensor<64x32xf16, #ttg.dot_op<{opIdx = 1, parent = #blocked1}>>
        %6 = tt.dot %arg7, %5, %arg5, inputPrecision = tf32 : tensor<64x64xf16, #ttg.dot_op<{opIdx = 0, parent = #blocked1}>> * tensor<64x32xf16, #ttg.dot_op<{opIdx = 1, parent = #blocked1}>> -> tensor<64x32xf32, #blocked1>
        %7 = tt.descriptor_load %arg3[%arg0] : !tt.tensordesc<64xsi32, #shared2> -> tensor<64xi32, #blocked>
        scf.yield %7, %6 : tensor<64xi32, #blocked>, tensor<64x32xf32, #blocked1>
      }
      tt.descriptor_reduce add, %arg2[%arg0, %arg0], %1#1 : !tt.tensordesc<64x32xf32, #shared1>, tensor<64x32xf32, #blocked1>
      %2:2 = scf.for %arg10 = %arg0 to %arg0 step %arg0 iter_args(%arg11 = %arg4, %arg12 = %arg5) -> (tensor<64xi32, #blocked>, tensor<64x32xf32, #blocked1>)  : i32 {
        %3 = tt.descriptor_load %arg1[%arg0, %arg0] : !tt.tensordesc<64x64xf16, #shared> -> tensor<64x64xf16, #blocked2>
        %4 = ttg.convert_layout %3 : tensor<64x64xf16, #blocked2> -> tensor<64x64xf16, #ttg.dot_op<{opIdx = 0, parent = #blocked1}>>
        %5 = tt.dot %4, %arg6, %arg5, inputPrecision = tf32 : tensor<64x64xf16, #ttg.dot_op<{opIdx = 0, parent = #blocked1}>> * tensor<64x32xf16, #ttg.dot_op<{opIdx = 1, parent = #blocked1}>> -> tensor<64x32xf32, #blocked1>
        scf.yield %arg4, %5 : tensor<64xi32, #blocked>, tensor<64x32xf32, #blocked1>
      }
      tt.descriptor_reduce add, %arg2[%arg0, %arg0], %2#1 : !tt.tensordesc<64x32xf32, #shared1>, tensor<64x32xf32, #blocked1>
      scf.yield %2#0 : tensor<64xi32, #blocked>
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
