#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [64], warpsPerCTA = [1], order = [0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: tensor<2xi32, #blocked>, %arg1: tensor<1x!tt.ptr<i32>, #blocked>, %arg2: tensor<1xi32, #blocked>) {
    %0 = "tt.reduce"(%arg0) <{axis = 0 : i32}> ({
    ^bb0(%arg3: i32, %arg4: i32):
      %1 = tt.addptr %arg1, %arg2 : tensor<1x!tt.ptr<i32>, #blocked>, tensor<1xi32, #blocked>
      %2 = tt.atomic_rmw add, relaxed, gpu, %1, %arg2 : (tensor<1x!tt.ptr<i32>, #blocked>, tensor<1xi32, #blocked>) -> tensor<1xi32, #blocked>
      tt.reduce.return %arg3 : i32
    }) : (tensor<2xi32, #blocked>) -> i32
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-amdgpu-to-llvm{ftz=true gfx-arch=gfx950})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
