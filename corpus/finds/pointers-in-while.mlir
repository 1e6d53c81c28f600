module {
  tt.func @f(%arg0: !tt.ptr<i32> {tt.pointer_range = 32 : i32}, %arg1: i1, %arg2: !tt.ptr<i32>) -> i1 {
    %0 = scf.while (%arg3 = %arg2) : (!tt.ptr<i32>) -> i1 {
      scf.condition(%arg1) %arg1 : i1
    } do {
    ^bb0(%arg3: i1):
      scf.yield %arg0 : !tt.ptr<i32>
    }
    tt.return %0 : i1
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
