module {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}, %arg1: i1, %arg2: !tt.ptr<f32>) {
    %0 = scf.if %arg1 -> (!tt.ptr<f32>) {
      scf.yield %arg2 : !tt.ptr<f32>
    } else {
      scf.yield %arg0 : !tt.ptr<f32>
    }
    cf.br ^bb1(%0 : !tt.ptr<f32>)
  ^bb1(%1: !tt.ptr<f32>):  // pred: ^bb0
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
