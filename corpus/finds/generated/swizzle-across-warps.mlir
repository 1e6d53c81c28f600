module {
  // tri-reduce: --target hip:gfx950 --compile-option num_warps=4 --compile-option num_ctas=1
  tt.func public @kernel(%arg0: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg1: !tt.ptr<f32> {tt.divisibility = 16 : i32, tt.pointer_range = 32 : i32}, %arg2: i32, %arg3: i32) attributes {noinline = false} {
    %cst = arith.constant dense<1.000000e+00> : tensor<128x128xf16>
    %cst_0 = arith.constant dense<1.000000e+00> : tensor<16x128xf32>
    %c0_i32 = arith.constant 0 : i32
    %0 = scf.for %arg4 = %c0_i32 to %arg3 step %arg2 iter_args(%arg5 = %cst_0) -> (tensor<16x128xf32>)  : i32 {
      %5 = tt.addptr %arg0, %arg4 : !tt.ptr<f32>, i32
      %6 = tt.splat %5 : !tt.ptr<f32> -> tensor<16x128x!tt.ptr<f32>>
      %7 = tt.load %6 : tensor<16x128x!tt.ptr<f32>>
      %8 = arith.truncf %7 : tensor<16x128xf32> to tensor<16x128xf16>
      %9 = tt.dot %8, %cst, %arg5 : tensor<16x128xf16> * tensor<128x128xf16> -> tensor<16x128xf32>
      scf.yield %9 : tensor<16x128xf32>
    }
    %1 = tt.make_range {end = 2048 : i32, start = 0 : i32} : tensor<2048xi32>
    %2 = tt.splat %arg1 : !tt.ptr<f32> -> tensor<2048x!tt.ptr<f32>>
    %3 = tt.addptr %2, %1 : tensor<2048x!tt.ptr<f32>>, tensor<2048xi32>
    %4 = tt.reshape %3 : tensor<2048x!tt.ptr<f32>> -> tensor<16x128x!tt.ptr<f32>>
    tt.store %4, %0 : tensor<16x128x!tt.ptr<f32>>
    tt.return
  }
}
