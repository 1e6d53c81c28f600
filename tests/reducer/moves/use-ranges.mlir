tt.func @f(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %range = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
  %row = tt.expand_dims %range {axis = 0 : i32} : tensor<4xi32> -> tensor<1x4xi32>
  %column = tt.expand_dims %range {axis = 1 : i32} : tensor<4xi32> -> tensor<4x1xi32>
  %rows = tt.broadcast %row : tensor<1x4xi32> -> tensor<4x4xi32>
  %columns = tt.broadcast %column : tensor<4x1xi32> -> tensor<4x4xi32>
  %offsets = arith.addi %rows, %columns : tensor<4x4xi32>
  %base = tt.splat %in : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
  %pointers = tt.addptr %base, %offsets : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
  %values = tt.load %pointers : tensor<4x4x!tt.ptr<f32>>
  tt.print "values" {hex = false, isSigned = array<i32: 0>} : %values : tensor<4x4xf32>
  tt.return
}
// ----- alone 0
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
    %1 = arith.sitofp %0 : tensor<16xi32> to tensor<16xf32>
    %2 = tt.reshape %1 : tensor<16xf32> -> tensor<4x4xf32>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %2 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = arith.sitofp %0 : tensor<4xi32> to tensor<4xf32>
    %2 = tt.expand_dims %1 {axis = 1 : i32} : tensor<4xf32> -> tensor<4x1xf32>
    %3 = tt.broadcast %2 : tensor<4x1xf32> -> tensor<4x4xf32>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %3 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 2
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = arith.sitofp %0 : tensor<4xi32> to tensor<4xf32>
    %2 = tt.expand_dims %1 {axis = 0 : i32} : tensor<4xf32> -> tensor<1x4xf32>
    %3 = tt.broadcast %2 : tensor<1x4xf32> -> tensor<4x4xf32>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %3 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 3
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
    %1 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
    %2 = tt.addptr %1, %0 : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
    %3 = tt.reshape %2 : tensor<16x!tt.ptr<f32>> -> tensor<4x4x!tt.ptr<f32>>
    %4 = tt.load %3 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %4 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 4
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x!tt.ptr<f32>>
    %2 = tt.addptr %1, %0 : tensor<4x!tt.ptr<f32>>, tensor<4xi32>
    %3 = tt.expand_dims %2 {axis = 1 : i32} : tensor<4x!tt.ptr<f32>> -> tensor<4x1x!tt.ptr<f32>>
    %4 = tt.broadcast %3 : tensor<4x1x!tt.ptr<f32>> -> tensor<4x4x!tt.ptr<f32>>
    %5 = tt.load %4 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %5 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 5
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x!tt.ptr<f32>>
    %2 = tt.addptr %1, %0 : tensor<4x!tt.ptr<f32>>, tensor<4xi32>
    %3 = tt.expand_dims %2 {axis = 0 : i32} : tensor<4x!tt.ptr<f32>> -> tensor<1x4x!tt.ptr<f32>>
    %4 = tt.broadcast %3 : tensor<1x4x!tt.ptr<f32>> -> tensor<4x4x!tt.ptr<f32>>
    %5 = tt.load %4 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %5 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 9
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
    %1 = tt.reshape %0 : tensor<16xi32> -> tensor<4x4xi32>
    %2 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
    %3 = tt.addptr %2, %1 : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
    %4 = tt.load %3 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %4 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 10
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.expand_dims %0 {axis = 1 : i32} : tensor<4xi32> -> tensor<4x1xi32>
    %2 = tt.broadcast %1 : tensor<4x1xi32> -> tensor<4x4xi32>
    %3 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
    %4 = tt.addptr %3, %2 : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
    %5 = tt.load %4 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %5 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 11
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.expand_dims %0 {axis = 0 : i32} : tensor<4xi32> -> tensor<1x4xi32>
    %2 = tt.broadcast %1 : tensor<1x4xi32> -> tensor<4x4xi32>
    %3 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
    %4 = tt.addptr %3, %2 : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
    %5 = tt.load %4 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %5 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 12
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.expand_dims %0 {axis = 0 : i32} : tensor<4xi32> -> tensor<1x4xi32>
    %2 = tt.broadcast %1 : tensor<1x4xi32> -> tensor<4x4xi32>
    %3 = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
    %4 = tt.reshape %3 : tensor<16xi32> -> tensor<4x4xi32>
    %5 = arith.addi %2, %4 : tensor<4x4xi32>
    %6 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
    %7 = tt.addptr %6, %5 : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
    %8 = tt.load %7 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %8 : tensor<4x4xf32>
    tt.return
  }
}
// ----- alone 15
module {
  tt.func @f(%arg0: !tt.ptr<f32>, %arg1: !tt.ptr<f32>) {
    %0 = tt.make_range {end = 4 : i32, start = 0 : i32} : tensor<4xi32>
    %1 = tt.expand_dims %0 {axis = 1 : i32} : tensor<4xi32> -> tensor<4x1xi32>
    %2 = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
    %3 = tt.reshape %2 : tensor<16xi32> -> tensor<4x4xi32>
    %4 = tt.broadcast %1 : tensor<4x1xi32> -> tensor<4x4xi32>
    %5 = arith.addi %3, %4 : tensor<4x4xi32>
    %6 = tt.splat %arg0 : !tt.ptr<f32> -> tensor<4x4x!tt.ptr<f32>>
    %7 = tt.addptr %6, %5 : tensor<4x4x!tt.ptr<f32>>, tensor<4x4xi32>
    %8 = tt.load %7 : tensor<4x4x!tt.ptr<f32>>
    tt.print "values" {hex = false, isSigned = array<i32: 0>} : %8 : tensor<4x4xf32>
    tt.return
  }
}
