module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx90a", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}, %arg1: i1, %arg2: !tt.ptr<f32>) {
    %0 = scf.if %arg1 -> (!tt.ptr<f32>) {
      %1 = arith.select %arg1, %arg2, %arg0 : !tt.ptr<f32>
      scf.yield %1 : !tt.ptr<f32>
    } else {
      scf.yield %arg0 : !tt.ptr<f32>
    }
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
