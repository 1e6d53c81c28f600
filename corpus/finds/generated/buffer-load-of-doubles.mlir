#blocked = #ttg.blocked<{sizePerThread = [1, 2], threadsPerWarp = [4, 16], warpsPerCTA = [8, 1], order = [1, 0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 8 : i32, ttg.shared = 16384 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: !tt.ptr<f64>, %arg1: i32, %arg2: tensor<32x32xi32, #blocked>) {
    %0 = ttg.local_alloc {allocation.offset = 0 : i32} : () -> !ttg.memdesc<1x32x32xf64, #shared, #smem, mutable>
    %1 = ttg.memdesc_index %0[%arg1] : !ttg.memdesc<1x32x32xf64, #shared, #smem, mutable> -> !ttg.memdesc<32x32xf64, #shared, #smem, mutable>
    %2 = amdg.buffer_load_to_local %arg0[%arg2] into %1 : !tt.ptr<f64>[tensor<32x32xi32, #blocked>]  -> <32x32xf64, #shared, #smem, mutable>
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
