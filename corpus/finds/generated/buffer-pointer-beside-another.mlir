#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 32], warpsPerCTA = [4, 1], order = [1, 0]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "hip:gfx1250", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i32, %arg2: i32) {
    %cst = arith.constant dense<0> : tensor<16x32xi32, #blocked>
    %0:2 = scf.for %arg3 = %arg2 to %arg1 step %arg2 iter_args(%arg4 = %cst, %arg5 = %arg1) -> (tensor<16x32xi32, #blocked>, i32)  : i32 {
      %1 = amdg.buffer_load %arg0[%arg4] : !tt.ptr<f32> -> tensor<16x32xf32, #blocked>
      %2 = arith.addi %arg4, %cst : tensor<16x32xi32, #blocked>
      scf.yield %2, %arg1 : tensor<16x32xi32, #blocked>, i32
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tt.func(tritonamdgpu-optimize-buffer-op-ptr))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
