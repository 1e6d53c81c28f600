tt.func @f(%p: !tt.ptr<f32>, %mask: i1, %other: f32) {
  %0 = tt.load %p, %mask, %other : !tt.ptr<f32>
  tt.store %p, %0, %mask : !tt.ptr<f32>
  tt.return
}
// ----- alone 0
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i1, %arg2: f32) {
    %0 = tt.load %arg0 : !tt.ptr<f32>
    tt.store %arg0, %0, %arg1 : !tt.ptr<f32>
    tt.return
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i1, %arg2: f32) {
    %0 = tt.load %arg0, %arg1 : !tt.ptr<f32>
    tt.store %arg0, %0, %arg1 : !tt.ptr<f32>
    tt.return
  }
}
// ----- alone 2
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i1, %arg2: f32) {
    %0 = tt.load %arg0, %arg1, %arg2 : !tt.ptr<f32>
    tt.store %arg0, %0 : !tt.ptr<f32>
    tt.return
  }
}
