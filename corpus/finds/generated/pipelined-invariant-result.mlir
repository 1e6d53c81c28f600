module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx1200", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<i32>) {
    %0 = tt.get_program_id x : i32
    %1 = scf.for %arg2 = %0 to %arg0 step %arg0 iter_args(%arg3 = %arg0) -> (i32)  : i32 {
      scf.yield %0 : i32
    } {tt.scheduled_max_stage = 1 : i32}
    tt.store %arg1, %1 : !tt.ptr<i32>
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
