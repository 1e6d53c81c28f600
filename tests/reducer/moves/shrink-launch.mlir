module attributes {tri.grid = array<i32: 6, 1, 1>} {
  tt.func @f(%p: !tt.ptr<f32> {tri.buffer = 0 : i64}, %n: i32 {tri.value = 100 : i64}) {
    tt.return
  }
}
