module {
  tt.func @f(%arg0: i32, %arg1: tensor<1x1xi32>, %arg2: tensor<1x1xf32>, %arg3: f32) {
    %0 = "tt.reduce"(%arg2) <{axis = 1 : i32}> ({
    ^bb0(%arg4: f32, %arg5: f32):
      %1 = "tt.reduce"(%arg1) <{axis = 0 : i32}> ({
      ^bb0(%arg6: i32, %arg7: i32):
        tt.reduce.return %arg0 : i32
      }) : (tensor<1x1xi32>) -> tensor<1xi32>
      tt.reduce.return %arg3 : f32
    }) : (tensor<1x1xf32>) -> tensor<1xf32>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-to-tritongpu{enable-source-remat=false num-ctas=1 num-warps=1 target=hip:gfx1100 threads-per-warp=32})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
