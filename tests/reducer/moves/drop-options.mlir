module {}
{-# external_resources: { mlir_reproducer: { pipeline: "canonicalize{max-iterations=3 top-down=false}" } } #-}
// ----- batched 0
// builtin.module(canonicalize{top-down=false})
// ----- batched 1
// builtin.module(canonicalize{max-iterations=3})
// ----- all batched
// builtin.module(canonicalize)
