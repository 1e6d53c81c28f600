module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<f32>) {
    %0 = tt.addptr %arg1, %arg0 : !tt.ptr<f32>, i32
    %1 = scf.for %arg2 = %arg0 to %arg0 step %arg0 iter_args(%arg3 = %arg1) -> (!tt.ptr<f32>)  : i32 {
      %2 = tt.load %arg3 {loop.cluster = 0 : i32, loop.stage = 0 : i32} : !tt.ptr<f32>
      scf.yield %0 : !tt.ptr<f32>
    } {tt.scheduled_max_stage = 2 : i32}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritonamdgpu-pipeline{use_async_copy=true use_pingpong=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
