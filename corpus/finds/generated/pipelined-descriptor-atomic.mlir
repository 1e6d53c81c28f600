#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.padded_shared<[16:+4] {order = [0], shape = [16]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "hip:gfx1250", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.tensordesc<16xf32, #shared>, %arg1: i32, %arg2: tensor<16xf32, #blocked>) {
    scf.for %arg3 = %arg1 to %arg1 step %arg1  : i32 {
      tt.descriptor_reduce add, %arg0[%arg1], %arg2 : !tt.tensordesc<16xf32, #shared>, tensor<16xf32, #blocked>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritonamdgpu-pipeline{use_async_copy=true use_pingpong=false})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
