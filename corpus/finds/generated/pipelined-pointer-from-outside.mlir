#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [1], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<1xi32, #blocked>, %arg1: i32, %arg2: tensor<1xf32, #blocked>, %arg3: !tt.ptr<f32>) {
    %0 = tt.splat %arg3 : !tt.ptr<f32> -> tensor<1x!tt.ptr<f32>, #blocked>
    %1 = tt.addptr %0, %arg0 : tensor<1x!tt.ptr<f32>, #blocked>, tensor<1xi32, #blocked>
    %2 = scf.for %arg4 = %arg1 to %arg1 step %arg1 iter_args(%arg5 = %0) -> (tensor<1x!tt.ptr<f32>, #blocked>)  : i32 {
      %3 = tt.load %arg5 {tt.latency = 2 : i32} : tensor<1x!tt.ptr<f32>, #blocked>
      %4 = arith.addf %arg2, %3 : tensor<1xf32, #blocked>
      scf.yield %1 : tensor<1x!tt.ptr<f32>, #blocked>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-schedule-loops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
