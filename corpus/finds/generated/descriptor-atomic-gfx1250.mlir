#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.padded_shared<[32:+4] {order = [0], shape = [32]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 128 : i32, ttg.target = "hip:gfx1250", "ttg.threads-per-warp" = 32 : i32} {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: i32, %arg2: tensor<32xf32, #blocked>) {
    %c1_i64 = arith.constant 1 : i64
    %c0_i32 = arith.constant 0 : i32
    %0 = tt.make_tensor_descriptor %arg0, [%c0_i32], [%c1_i64] : <f32>, <32xf32, #shared>
    tt.descriptor_reduce add, %0[%arg1], %arg2 : !tt.tensordesc<32xf32, #shared>, tensor<32xf32, #blocked>
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-triton-amdgpu-to-llvm{ftz=true gfx-arch=gfx1250})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
