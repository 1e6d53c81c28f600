#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<i32>, %arg2: tensor<16xi32, #blocked>) {
    %c0_i32 = arith.constant 0 : i32
    %c0_i64 = arith.constant 0 : i64
    %0 = tt.make_tensor_descriptor %arg1, [%c0_i32, %c0_i32], [%c0_i64, %c0_i64] : <i32>, <16x32xsi32>
    %1 = tt.make_tensor_descriptor %arg1, [%c0_i32], [%c0_i64] : <i32>, <16xsi32>
    scf.for %arg3 = %arg0 to %arg0 step %arg0  : i32 {
      %2 = scf.for %arg4 = %arg0 to %arg0 step %arg0 iter_args(%arg5 = %arg2) -> (tensor<16xi32, #blocked>)  : i32 {
        %3 = tt.descriptor_load %0[%arg0, %arg0] : !tt.tensordesc<16x32xsi32> -> tensor<16x32xi32, #blocked1>
        %cst = arith.constant dense<0> : tensor<16xi32, #blocked>
        scf.yield %cst : tensor<16xi32, #blocked>
      } {tt.warp_specialize}
      tt.descriptor_store %1[%arg0], %2 : !tt.tensordesc<16xsi32>, tensor<16xi32, #blocked>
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
