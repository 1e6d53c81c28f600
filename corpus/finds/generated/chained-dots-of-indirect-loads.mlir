#blocked = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [1, 64], warpsPerCTA = [2, 1], order = [1, 0]}>
#blocked1 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [2, 32], warpsPerCTA = [2, 1], order = [1, 0]}>
#blocked2 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [32, 2], warpsPerCTA = [1, 2], order = [0, 1]}>
#blocked3 = #ttg.blocked<{sizePerThread = [1, 1], threadsPerWarp = [64, 1], warpsPerCTA = [1, 2], order = [0, 1]}>
module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 2 : i32, ttg.target = "hip:gfx950", "ttg.threads-per-warp" = 64 : i32} {
  tt.func @f(%arg0: i32, %arg1: !tt.ptr<i32>, %arg2: !tt.ptr<bf16>, %arg3: tensor<16x32xf32, #blocked>, %arg4: tensor<16x16xbf16, #ttg.dot_op<{opIdx = 0, parent = #blocked}>>, %arg5: tensor<16x16xf32, #blocked>) {
    %0 = tt.splat %arg2 : !tt.ptr<bf16> -> tensor<16x32x!tt.ptr<bf16>, #blocked>
    %1 = tt.splat %arg2 : !tt.ptr<bf16> -> tensor<32x16x!tt.ptr<bf16>, #blocked1>
    %2 = tt.splat %arg1 : !tt.ptr<i32> -> tensor<32x16x!tt.ptr<i32>, #blocked1>
    scf.for %arg6 = %arg0 to %arg0 step %arg0  : i32 {
      %3 = tt.load %2 : tensor<32x16x!tt.ptr<i32>, #blocked1>
      %4 = tt.addptr %1, %3 : tensor<32x16x!tt.ptr<bf16>, #blocked1>, tensor<32x16xi32, #blocked1>
      %5 = tt.load %4 : tensor<32x16x!tt.ptr<bf16>, #blocked1>
      %6 = tt.load %0 : tensor<16x32x!tt.ptr<bf16>, #blocked>
      %7 = tt.trans %5 {order = array<i32: 1, 0>} : tensor<32x16xbf16, #blocked1> -> tensor<16x32xbf16, #blocked2>
      %8 = tt.trans %6 {order = array<i32: 1, 0>} : tensor<16x32xbf16, #blocked> -> tensor<32x16xbf16, #blocked3>
      %9 = ttg.convert_layout %7 : tensor<16x32xbf16, #blocked2> -> tensor<16x32xbf16, #ttg.dot_op<{opIdx = 0, parent = #blocked}>>
      %10 = ttg.convert_layout %8 : tensor<32x16xbf16, #blocked3> -> tensor<32x16xbf16, #ttg.dot_op<{opIdx = 1, parent = #blocked}>>
      %11 = tt.dot %9, %10, %arg5 : tensor<16x32xbf16, #ttg.dot_op<{opIdx = 0, parent = #blocked}>> * tensor<32x16xbf16, #ttg.dot_op<{opIdx = 1, parent = #blocked}>> -> tensor<16x16xf32, #blocked>
      %12 = tt.load %0 : tensor<16x32x!tt.ptr<bf16>, #blocked>
      %13 = ttg.convert_layout %12 : tensor<16x32xbf16, #blocked> -> tensor<16x32xbf16, #ttg.dot_op<{opIdx = 1, parent = #blocked}>>
      %14 = tt.dot %arg4, %13, %arg3 : tensor<16x16xbf16, #ttg.dot_op<{opIdx = 0, parent = #blocked}>> * tensor<16x32xbf16, #ttg.dot_op<{opIdx = 1, parent = #blocked}>> -> tensor<16x32xf32, #blocked>
    }
    tt.return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(tritongpu-coalesce,tritonamdgpu-schedule-loops{num_stages=3})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
