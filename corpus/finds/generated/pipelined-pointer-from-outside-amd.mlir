#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [1], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx1200", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: tensor<1xi32, #blocked>, %arg2: !tt.ptr<i32>) {
    %0 = tt.splat %arg2 : !tt.ptr<i32> -> tensor<1x!tt.ptr<i32>, #blocked>
    %1 = tt.addptr %0, %arg1 : tensor<1x!tt.ptr<i32>, #blocked>, tensor<1xi32, #blocked>
    %2 = scf.for %arg3 = %arg0 to %arg0 step %arg0 iter_args(%arg4 = %0) -> (tensor<1x!tt.ptr<i32>, #blocked>)  : i32 {
      %3 = tt.load %arg4 {loop.cluster = 0 : i32, loop.stage = 0 : i32} : tensor<1x!tt.ptr<i32>, #blocked>
      scf.yield %1 : tensor<1x!tt.ptr<i32>, #blocked>
    } {tt.scheduled_max_stage = 3 : i32}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritonamdgpu-pipeline{use_async_copy=false use_pingpong=false})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
