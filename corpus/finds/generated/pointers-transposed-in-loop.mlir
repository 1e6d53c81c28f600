#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [1, 1], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [32, 1], warpsPerCTA = [1, 1], order = [0, 1]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: tensor<2x2xf32, #blocked>, %arg2: !tt.ptr<f32>) {
    %0 = tt.splat %arg2 : !tt.ptr<f32> -> tensor<2x2x!tt.ptr<f32>, #blocked>
    %1:2 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %0, %arg5 = %arg1) -> (tensor<2x2x!tt.ptr<f32>, #blocked>, tensor<2x2xf32, #blocked>)  : i32 {
      %2 = scf.for %arg6 = %arg0 to %arg0 step %arg0 iter_args(%arg7 = %0) -> (tensor<2x2x!tt.ptr<f32>, #blocked>)  : i32 {
        %3 = tt.trans %arg7 {order = array<i32: 1, 0>} : tensor<2x2x!tt.ptr<f32>, #blocked> -> tensor<2x2x!tt.ptr<f32>, #blocked1>
        %4 = ttg.convert_layout %3 : tensor<2x2x!tt.ptr<f32>, #blocked1> -> tensor<2x2x!tt.ptr<f32>, #blocked>
        scf.yield %4 : tensor<2x2x!tt.ptr<f32>, #blocked>
      }
      scf.yield %2, %arg1 : tensor<2x2x!tt.ptr<f32>, #blocked>, tensor<2x2xf32, #blocked>
    }
    tt.store %0, %1#1 : tensor<2x2x!tt.ptr<f32>, #blocked>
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
