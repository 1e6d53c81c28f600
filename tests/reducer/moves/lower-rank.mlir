tt.func @f(%p: tensor<8x4x!tt.ptr<f32>>) {
  %0 = arith.constant dense<2.0> : tensor<8x4xf32>
  tt.store %p, %0 : tensor<8x4x!tt.ptr<f32>>
  tt.return
}
// ----- alone 0
module {
  tt.func @f(%arg0: !tt.ptr<f32>) {
    %cst = arith.constant 2.000000e+00 : f32
    tt.store %arg0, %cst : !tt.ptr<f32>
    tt.return
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: tensor<4x!tt.ptr<f32>>) {
    %cst = arith.constant dense<2.000000e+00> : tensor<4xf32>
    tt.store %arg0, %cst : tensor<4x!tt.ptr<f32>>
    tt.return
  }
}
// ----- alone 2
module {
  tt.func @f(%arg0: tensor<8x!tt.ptr<f32>>) {
    %cst = arith.constant dense<2.000000e+00> : tensor<8xf32>
    tt.store %arg0, %cst : tensor<8x!tt.ptr<f32>>
    tt.return
  }
}
