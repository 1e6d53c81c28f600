module {
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-global-scratch-memory-allocation)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
