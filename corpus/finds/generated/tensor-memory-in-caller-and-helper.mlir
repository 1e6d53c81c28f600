module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 4104 : i32, ttg.target = "cuda:100", "ttg.threads-per-warp" = 32 : i32, "ttg.total-num-warps" = 4 : i32} {
  llvm.func @f() -> !llvm.ptr<6> {
    %0 = nvg.tensor_memory_base
    llvm.return %0 : !llvm.ptr<6>
  }
  llvm.func @f1() -> !llvm.ptr<6> {
    %0 = nvg.tensor_memory_base
    llvm.return %0 : !llvm.ptr<6>
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-nv-gpu-to-llvm)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
