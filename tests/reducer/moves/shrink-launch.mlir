module attributes {tri.grid = array<i32: 6, 1, 1>} {
  tt.func @f(%p: !tt.ptr<f32> {tri.buffer = 0 : i64}, %n: i32 {tri.value = 100 : i64}) {
    tt.return
  }
}
// ----- alone 0
module attributes {tri.grid = array<i32: 1, 1, 1>} {
  tt.func @f(%arg0: !tt.ptr<f32> {tri.buffer = 0 : i64}, %arg1: i32 {tri.value = 100 : i64}) {
    tt.return
  }
}
// ----- alone 1
module attributes {tri.grid = array<i32: 3, 1, 1>} {
  tt.func @f(%arg0: !tt.ptr<f32> {tri.buffer = 0 : i64}, %arg1: i32 {tri.value = 100 : i64}) {
    tt.return
  }
}
// ----- alone 6
module attributes {tri.grid = array<i32: 6, 1, 1>} {
  tt.func @f(%arg0: !tt.ptr<f32> {tri.buffer = 0 : i64}, %arg1: i32 {tri.value = 0 : i64}) {
    tt.return
  }
}
// ----- alone 7
module attributes {tri.grid = array<i32: 6, 1, 1>} {
  tt.func @f(%arg0: !tt.ptr<f32> {tri.buffer = 0 : i64}, %arg1: i32 {tri.value = 1 : i64}) {
    tt.return
  }
}
// ----- alone 8
module attributes {tri.grid = array<i32: 6, 1, 1>} {
  tt.func @f(%arg0: !tt.ptr<f32> {tri.buffer = 0 : i64}, %arg1: i32 {tri.value = 50 : i64}) {
    tt.return
  }
}
