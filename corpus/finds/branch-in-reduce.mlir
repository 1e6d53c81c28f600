module {
  tt.func @f(%arg0: i32, %arg1: tensor<1x1xi32>) {
    %0 = "tt.reduce"(%arg1) <{axis = 0 : i32}> ({
    ^bb0(%arg2: i32, %arg3: i32):
      scf.for %arg4 = %arg0 to %arg0 step %arg0  : i32 {
      }
      tt.reduce.return %arg0 : i32
    }) : (tensor<1x1xi32>) -> tensor<1xi32>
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
