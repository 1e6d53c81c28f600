memref.global @weights : memref<1xi32> = dense_resource<blob>
{-# dialect_resources: { builtin: { blob: "0x0400000007000000" } } #-}
// ----- batched 0
module {
  memref.global @weights : memref<1xi32> = dense_resource<blob>
}
