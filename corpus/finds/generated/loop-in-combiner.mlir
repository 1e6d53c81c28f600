#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [1], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx1250", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: tensor<1xi32, #blocked>, %arg1: i1, %arg2: i32) {
    %0 = "tt.reduce"(%arg0) <{axis = 0 : i32}> ({
    ^bb0(%arg3: i32, %arg4: i32):
      scf.while : () -> () {
        scf.condition(%arg1)
      } do {
        scf.yield
      }
      tt.reduce.return %arg2 : i32
    }) : (tensor<1xi32, #blocked>) -> i32
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-scf-to-cf{allow-pattern-rollback=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
