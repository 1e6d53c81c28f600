module {
  tt.func @f(%arg0: !tt.ptr<i32> {tt.pointer_range = 32 : i32}, %arg1: i32, %arg2: !tt.ptr<i32>) -> !tt.ptr<i32> {
    %0 = scf.for %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %arg2) -> (!tt.ptr<i32>)  : i32 {
      scf.yield %arg0 : !tt.ptr<i32>
    }
    tt.return %0 : !tt.ptr<i32>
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
