module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}, %arg1: i1, %arg2: f32, %arg3: i32) {
    %0 = tt.addptr %arg0, %arg3 : !tt.ptr<f32>, i32
    %1 = arith.select %arg1, %arg0, %0 : !tt.ptr<f32>
    tt.store %1, %arg2 : !tt.ptr<f32>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tt.func(tritonamdgpu-canonicalize-pointers{enable-large-tensor-ptr-canon=false}),tritonamdgpu-convert-buffer-ops{allow-buffer-atomics=true analyze-small-tensor-ofst=false arch-generation-name=gfx950})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
