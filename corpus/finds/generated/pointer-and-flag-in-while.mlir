module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx1250", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<i32> {tt.pointer_range = 32 : i32}, %arg1: i32, %arg2: i1) {
    %0:2 = scf.while (%arg3 = %arg0, %arg4 = %arg2) : (!tt.ptr<i32>, i1) -> (i32, !tt.ptr<i32>) {
      scf.condition(%arg2) %arg1, %arg0 : i32, !tt.ptr<i32>
    } do {
    ^bb0(%arg3: i32, %arg4: !tt.ptr<i32>):
      scf.yield %arg0, %arg2 : !tt.ptr<i32>, i1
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
