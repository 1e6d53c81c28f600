module {}
{-# external_resources: { mlir_reproducer: { pipeline: "cse,func.func(sccp),inline,sccp,symbol-dce" } } #-}
// ----- alone 0
// builtin.module(func.func(sccp))
// ----- alone 1
// builtin.module(sccp)
// ----- alone 2
// builtin.module(cse,func.func(sccp))
// ----- alone 3
// builtin.module(cse,func.func(sccp),inline,sccp)
