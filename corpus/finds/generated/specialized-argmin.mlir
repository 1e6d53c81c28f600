module {
  tt.func @f(%arg0: i32, %arg1: tensor<1xi32>, %arg2: tensor<1xf32>, %arg3: f32) {
    scf.for %arg4 = %arg0 to %arg0 step %arg0  : i32 {
      %0:2 = "tt.reduce"(%arg2, %arg1) <{axis = 0 : i32}> ({
      ^bb0(%arg5: f32, %arg6: i32, %arg7: f32, %arg8: i32):
        tt.reduce.return %arg3, %arg0 : f32, i32
      }) : (tensor<1xf32>, tensor<1xi32>) -> (f32, i32)
    } {tt.warp_specialize}
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-automatic-warp-specialization{num-stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
