tt.func private @g(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  tt.return %0 : i32
}
tt.func @f(%p: !tt.ptr<i32>, %a: i32) {
  %0 = tt.call @g(%a) : (i32) -> i32
  tt.store %p, %0 : !tt.ptr<i32>
  tt.return
}
// ----- batched 0
module {
  tt.func @f(%arg0: !tt.ptr<i32>, %arg1: i32) {
    %0 = arith.muli %arg1, %arg1 : i32
    tt.store %arg0, %0 : !tt.ptr<i32>
    tt.return
  }
}
