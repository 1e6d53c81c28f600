module {}
{-# external_resources: { mlir_reproducer: { pipeline: "cse,func.func(canonicalize),sccp" } } #-}
// ----- batched 0
// builtin.module(cse,sccp)
// ----- batched 1
// builtin.module(func.func(canonicalize),sccp)
// ----- all batched
// builtin.module(sccp)
// ----- alone 0
// builtin.module(cse,func.func(canonicalize))
