func.func private @g(%unused: f32 {a.b}, %a: i32 {a.c}) -> i32 {
  return %a : i32
}
func.func @f(%x: f32, %y: i32) -> i32 {
  %0 = call @g(%x, %y) : (f32, i32) -> i32
  return %0 : i32
}
// ----- batched 0
module {
  func.func private @g(%arg0: i32 {a.c}) -> i32 {
    return %arg0 : i32
  }
  func.func @f(%arg0: f32, %arg1: i32) -> i32 {
    %0 = call @g(%arg1) : (i32) -> i32
    return %0 : i32
  }
}
