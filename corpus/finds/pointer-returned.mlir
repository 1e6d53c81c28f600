module {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}) -> !tt.ptr<f32> {
    tt.return %arg0 : !tt.ptr<f32>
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
