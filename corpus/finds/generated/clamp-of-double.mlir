module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f64>, %arg1: f64) {
    %cst = arith.constant 0.000000e+00 : f64
    %0 = tt.clampf %arg1, %cst, %cst, propagateNan = none : f64
    tt.store %arg0, %0 : !tt.ptr<f64>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-allocate-warp-groups{instrumented=false},convert-scf-to-cf{allow-pattern-rollback=true},allocate-shared-memory-nv{compute-capability=90 ptx-version=94},triton-tensor-memory-allocation,tritongpu-global-scratch-memory-allocation,convert-triton-gpu-to-llvm{compute-capability=90 ptx-version=94},llvm.func(canonicalize-llvm-ir))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
