func.func @f(%a: i32, %m: memref<i32>) {
  %0 = arith.muli %a, %a : i32
  memref.store %0, %m[] : memref<i32>
  return
}
// ----- alone 0
module {
  func.func @f(%arg0: i32, %arg1: memref<i32>) -> i32 {
    %0 = arith.muli %arg0, %arg0 : i32
    return %0 : i32
  }
}
