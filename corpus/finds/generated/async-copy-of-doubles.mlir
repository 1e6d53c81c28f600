#blocked = #ttg.blocked<{sizePerThread = [1, 2], threadsPerWarp = [8, 8], warpsPerCTA = [4, 1], order = [1, 0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [1, 0]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.shared = 24576 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<f64>) {
    %0 = tt.splat %arg1 : !tt.ptr<f64> -> tensor<32x16x!tt.ptr<f64>, #blocked>
    %1 = ttg.local_alloc {allocation.offset = 16384 : i32} : () -> !ttg.memdesc<1x32x16xf64, #shared, #smem, mutable>
    %2 = ttg.memdesc_index %1[%arg0] : !ttg.memdesc<1x32x16xf64, #shared, #smem, mutable> -> !ttg.memdesc<32x16xf64, #shared, #smem, mutable>
    %3 = ttg.async_copy_global_to_local %0, %2 : tensor<32x16x!tt.ptr<f64>, #blocked> -> <32x16xf64, #shared, #smem, mutable>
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
