#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 4], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 16], warpsPerCTA = [4, 1], order = [1, 0]}>
#mma = #ttg.nvidia_mma<{versionMajor = 2, versionMinor = 0, warpsPerCTA = [1, 4], instrShape = [16, 8]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<16x64xi32, #blocked>, %arg1: !tt.ptr<i32>, %arg2: tensor<16x64xf32, #mma>) {
    %0 = tt.splat %arg1 : !tt.ptr<i32> -> tensor<16x64x!tt.ptr<i32>, #blocked>
    %1 = ttg.convert_layout %arg2 : tensor<16x64xf32, #mma> -> tensor<16x64xf32, #blocked>
    %2 = arith.fptosi %1 : tensor<16x64xf32, #blocked> to tensor<16x64xi32, #blocked>
    %3 = tt.atomic_cas acquire, cta, %0, %2, %arg0 : (tensor<16x64x!tt.ptr<i32>, #blocked>, tensor<16x64xi32, #blocked>, tensor<16x64xi32, #blocked>) -> tensor<16x64xi32, #blocked>
    %4 = ttg.convert_layout %3 : tensor<16x64xi32, #blocked> -> tensor<16x64xi32, #blocked1>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-remove-layout-conversions{disable-remat-splitting=false})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
