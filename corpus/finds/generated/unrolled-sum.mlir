#blocked = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [8, 8], warpsPerCTA = [1, 1], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>, %arg1: i32, %arg2: !tt.ptr<f32>) {
    %0 = tt.splat %arg2 : !tt.ptr<f32> -> tensor<1x!tt.ptr<f32>, #ttg.slice<{dim = 1, parent = #blocked}>>
    %1 = tt.splat %arg2 : !tt.ptr<f32> -> tensor<1x2x!tt.ptr<f32>, #blocked>
    %cst = arith.constant dense<0.000000e+00> : tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>
    %2 = scf.for %arg3 = %arg1 to %arg1 step %arg1 iter_args(%arg4 = %cst) -> (tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>)  : i32 {
      %3 = arith.addf %arg4, %arg0 : tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>
      %4 = tt.load %1 : tensor<1x2x!tt.ptr<f32>, #blocked>
      %5 = "tt.reduce"(%4) <{axis = 1 : i32}> ({
      ^bb0(%arg5: f32, %arg6: f32):
        %7 = arith.addf %arg5, %arg6 : f32
        tt.reduce.return %7 : f32
      }) : (tensor<1x2xf32, #blocked>) -> tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>
      %6 = arith.addf %3, %5 : tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>
      scf.yield %6 : tensor<1xf32, #ttg.slice<{dim = 1, parent = #blocked}>>
    }
    tt.store %0, %2 : tensor<1x!tt.ptr<f32>, #ttg.slice<{dim = 1, parent = #blocked}>>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-optimize-thread-locality)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
