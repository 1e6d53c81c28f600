module {
  tt.func @f(%arg0: i32, %arg1: i32, %arg2: tensor<64x64xf32>, %arg3: tensor<64x32xf32>, %arg4: tensor<32x64xf32>) {
    %0 = scf.for %arg5 = %arg1 to %arg0 step %arg0 iter_args(%arg6 = %arg2) -> (tensor<64x64xf32>)  : i32 {
      %1 = tt.dot %arg3, %arg4, %arg2, inputPrecision = tf32 : tensor<64x32xf32> * tensor<32x64xf32> -> tensor<64x64xf32>
      %2 = scf.for %arg7 = %arg1 to %arg0 step %arg0 iter_args(%arg8 = %arg2) -> (tensor<64x64xf32>)  : i32 {
        scf.yield %1 : tensor<64x64xf32>
      }
      scf.yield %2 : tensor<64x64xf32>
    }
    tt.print "" {hex = false, isSigned = array<i32: 0>} : %0 : tensor<64x64xf32>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-to-tritongpu{enable-source-remat=false num-ctas=1 num-warps=4 target=cuda:100 threads-per-warp=32},tritongpu-accelerate-matmul,tritongpu-remove-layout-conversions{disable-remat-splitting=false},tritongpu-hoist-tmem-alloc{post-pipeline=false})",
      disable_threading: false,
      verify_each: true
    }
  }
#-}
