module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f() {
    %cst = arith.constant dense<false> : tensor<1xi1, #gluon.coalesced_encoding>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gluon-infer-coalesced-encodings)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
