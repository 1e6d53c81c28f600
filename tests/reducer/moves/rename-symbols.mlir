memref.global @embedding : memref<4xi32>
func.func @private_model() {
  %0 = memref.get_global @embedding : memref<4xi32>
  call @private_model() : () -> ()
  return
}
// ----- batched 0
module {
  memref.global @s : memref<4xi32>
  func.func @private_model() {
    %0 = memref.get_global @s : memref<4xi32>
    call @private_model() : () -> ()
    return
  }
}
// ----- batched 1
module {
  memref.global @embedding : memref<4xi32>
  func.func @f() {
    %0 = memref.get_global @embedding : memref<4xi32>
    call @f() : () -> ()
    return
  }
}
// ----- all batched
module {
  memref.global @s : memref<4xi32>
  func.func @f() {
    %0 = memref.get_global @s : memref<4xi32>
    call @f() : () -> ()
    return
  }
}
