tt.func @f(%x: tensor<16x1xi32>) {
  %0 = tt.make_range {start = 0 : i32, end = 16 : i32} : tensor<16xi32>
  %1 = arith.constant dense<3> : tensor<16xi32>
  %2 = arith.addi %0, %1 : tensor<16xi32>
  %3 = tt.expand_dims %2 {axis = 1 : i32} : tensor<16xi32> -> tensor<16x1xi32>
  %4 = arith.muli %3, %x : tensor<16x1xi32>
  tt.return
}
// ----- alone 0
module {
  tt.func @f(%arg0: tensor<1x1xi32>) {
    %0 = tt.make_range {end = 1 : i32, start = 0 : i32} : tensor<1xi32>
    %cst = arith.constant dense<3> : tensor<1xi32>
    %1 = arith.addi %0, %cst : tensor<1xi32>
    %2 = tt.expand_dims %1 {axis = 1 : i32} : tensor<1xi32> -> tensor<1x1xi32>
    %3 = arith.muli %2, %arg0 : tensor<1x1xi32>
    tt.return
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: tensor<2x1xi32>) {
    %0 = tt.make_range {end = 2 : i32, start = 0 : i32} : tensor<2xi32>
    %cst = arith.constant dense<3> : tensor<2xi32>
    %1 = arith.addi %0, %cst : tensor<2xi32>
    %2 = tt.expand_dims %1 {axis = 1 : i32} : tensor<2xi32> -> tensor<2x1xi32>
    %3 = arith.muli %2, %arg0 : tensor<2x1xi32>
    tt.return
  }
}
// ----- alone 2
module {
  tt.func @f(%arg0: tensor<8x1xi32>) {
    %0 = tt.make_range {end = 8 : i32, start = 0 : i32} : tensor<8xi32>
    %cst = arith.constant dense<3> : tensor<8xi32>
    %1 = arith.addi %0, %cst : tensor<8xi32>
    %2 = tt.expand_dims %1 {axis = 1 : i32} : tensor<8xi32> -> tensor<8x1xi32>
    %3 = arith.muli %2, %arg0 : tensor<8x1xi32>
    tt.return
  }
}
