tt.func @f(%p: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}) {
  %0 = tt.load %p {loop.stage = 1 : i32} : !tt.ptr<f32>
  tt.return
}
// ----- batched 0
module {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}) {
    %0 = tt.load %arg0 : !tt.ptr<f32>
    tt.return
  }
}
// ----- batched 1
module {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.pointer_range = 32 : i32}) {
    %0 = tt.load %arg0 {loop.stage = 1 : i32} : !tt.ptr<f32>
    tt.return
  }
}
// ----- batched 2
module {
  tt.func @f(%arg0: !tt.ptr<f32> {tt.divisibility = 16 : i32}) {
    %0 = tt.load %arg0 {loop.stage = 1 : i32} : !tt.ptr<f32>
    tt.return
  }
}
// ----- all batched
module {
  tt.func @f(%arg0: !tt.ptr<f32>) {
    %0 = tt.load %arg0 : !tt.ptr<f32>
    tt.return
  }
}
