module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}, %arg1: i1, %arg2: i32, %arg3: !tt.ptr<f32>) {
    %0:2 = scf.while (%arg4 = %arg2, %arg5 = %arg0) : (i32, !tt.ptr<f32>) -> (i32, !tt.ptr<f32>) {
      scf.condition(%arg1) %arg2, %arg0 : i32, !tt.ptr<f32>
    } do {
    ^bb0(%arg4: i32, %arg5: !tt.ptr<f32>):
      scf.yield %arg2, %arg3 : i32, !tt.ptr<f32>
    }
    %1 = tt.load %0#1 : !tt.ptr<f32>
    tt.store %arg0, %1 : !tt.ptr<f32>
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
