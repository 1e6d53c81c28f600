memref.global @table : memref<4xi32>
func.func private @helper(i32) -> i32
func.func @f(%a: i32) -> (i32, memref<4xi32>) {
  %0 = call @helper(%a) : (i32) -> i32
  %1 = memref.get_global @table : memref<4xi32>
  return %0, %1 : i32, memref<4xi32>
}
// ----- batched 0
module {
  func.func private @helper(i32) -> i32
  func.func @f(%arg0: i32, %arg1: memref<4xi32>) -> (i32, memref<4xi32>) {
    %0 = call @helper(%arg0) : (i32) -> i32
    return %0, %arg1 : i32, memref<4xi32>
  }
}
// ----- batched 1
module {
  memref.global @table : memref<4xi32>
  func.func @f(%arg0: i32, %arg1: i32) -> (i32, memref<4xi32>) {
    %0 = memref.get_global @table : memref<4xi32>
    return %arg1, %0 : i32, memref<4xi32>
  }
}
// ----- batched 2
module {
  memref.global @table : memref<4xi32>
  func.func private @helper(i32) -> i32
}
// ----- all batched
module {
}
