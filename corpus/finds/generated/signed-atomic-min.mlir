module {
  // tri-reduce: --target hip:gfx942
  tt.func @f(%arg0: !tt.tensordesc<32x32xsi32>, %arg1: i32, %arg2: !tt.ptr<i32>) {
    %0 = tt.descriptor_load %arg0[%arg1, %arg1] : !tt.tensordesc<32x32xsi32> -> tensor<32x32xi32>
    %1 = tt.make_range {end = 32 : i32, start = 0 : i32} : tensor<32xi32>
    %2 = tt.reshape %1 : tensor<32xi32> -> tensor<32x1xi32>
    %3 = arith.muli %2, %2 : tensor<32x1xi32>
    %4 = tt.broadcast %3 : tensor<32x1xi32> -> tensor<32x32xi32>
    %5 = tt.splat %arg2 : !tt.ptr<i32> -> tensor<32x32x!tt.ptr<i32>>
    %6 = tt.addptr %5, %4 : tensor<32x32x!tt.ptr<i32>>, tensor<32x32xi32>
    %7 = tt.atomic_rmw min, relaxed, gpu, %6, %0 : (tensor<32x32x!tt.ptr<i32>>, tensor<32x32xi32>) -> tensor<32x32xi32>
    tt.return
  }
}
