module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}, %arg1: i32, %arg2: !tt.ptr<f32>) {
    %0 = scf.for %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (!tt.ptr<f32>)  : i32 {
      scf.yield %arg0 : !tt.ptr<f32>
    }
    %1 = tt.load %0 : !tt.ptr<f32>
    tt.store %arg2, %1 : !tt.ptr<f32>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tt.func(tritonamdgpu-canonicalize-pointers{enable-large-tensor-ptr-canon=false}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
