#blocked = #ttg.blocked<{sizePerThread = [8], threadsPerWarp = [32], warpsPerCTA = [1], order = [0]}>
#shared = #ttg.padded_shared<[32:+4] {order = [0], shape = [1024]}>
#smem = #ttg.shared_memory
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 1 : i32, ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {
  // tri-reduce: --target cuda:90 --compile-option num_warps=4 --compile-option num_ctas=1
  tt.func @kernel(%arg0: !tt.ptr<f16>) {
    %0 = tt.splat %arg0 : !tt.ptr<f16> -> tensor<1024x!tt.ptr<f16>, #blocked>
    %cst = arith.constant dense<0.000000e+00> : tensor<1024xf16, #blocked>
    %1 = ttg.local_alloc %cst : (tensor<1024xf16, #blocked>) -> !ttg.memdesc<1024xf16, #shared, #smem, mutable>
    %2 = ttg.local_load %1 : !ttg.memdesc<1024xf16, #shared, #smem, mutable> -> tensor<1024xf16, #blocked>
    tt.store %0, %2 : tensor<1024x!tt.ptr<f16>, #blocked>
    tt.return
  }
}
