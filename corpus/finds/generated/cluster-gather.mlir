#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0], CGALayout = [[1, 0]]}>
module attributes {"ttg.num-ctas" = 2 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:120", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.tensordesc<16x32xf32>, %arg1: i32, %arg2: tensor<16x32xf32, #blocked>, %arg3: tensor<16x32xi32, #blocked>) {
    %0 = tt.gather %arg2[%arg3] {axis = 0 : i32} : (tensor<16x32xf32, #blocked>, tensor<16x32xi32, #blocked>) -> tensor<16x32xf32, #blocked>
    tt.descriptor_store %arg0[%arg1, %arg1], %0 : !tt.tensordesc<16x32xf32>, tensor<16x32xf32, #blocked>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-optimize-thread-locality)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
