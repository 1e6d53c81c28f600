func.func @f() {
  %0 = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  return
}
// ----- batched 0
module {
  func.func @f() {
    %alloc = memref.alloc() : memref<4xf32>
    return
  }
}
