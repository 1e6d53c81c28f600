tt.func @f(%values: tensor<4xf32>, %indices: tensor<4xi32>) -> i32 {
  %best:2 = "tt.reduce"(%values, %indices) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %i: i32, %b: f32, %j: i32):
    %wins = arith.cmpf ogt, %a, %b : f32
    %value = arith.select %wins, %a, %b : f32
    %index = arith.select %wins, %i, %j : i32
    tt.reduce.return %value, %index : f32, i32
  }) : (tensor<4xf32>, tensor<4xi32>) -> (f32, i32)
  tt.return %best#1 : i32
}
// ----- alone 0
module {
  tt.func @f(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>) -> i32 {
    %0:2 = "tt.reduce"(%arg0, %arg1) <{axis = 0 : i32}> ({
    ^bb0(%arg2: f32, %arg3: i32, %arg4: f32, %arg5: i32):
      %1 = arith.addf %arg2, %arg4 : f32
      %2 = arith.addi %arg3, %arg5 : i32
      tt.reduce.return %1, %2 : f32, i32
    }) : (tensor<4xf32>, tensor<4xi32>) -> (f32, i32)
    tt.return %0#1 : i32
  }
}
// ----- alone 1
module {
  tt.func @f(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>) -> i32 {
    %0:2 = "tt.reduce"(%arg0, %arg1) <{axis = 0 : i32}> ({
    ^bb0(%arg2: f32, %arg3: i32, %arg4: f32, %arg5: i32):
      %1 = arith.maxnumf %arg2, %arg4 : f32
      %2 = arith.maxsi %arg3, %arg5 : i32
      tt.reduce.return %1, %2 : f32, i32
    }) : (tensor<4xf32>, tensor<4xi32>) -> (f32, i32)
    tt.return %0#1 : i32
  }
}
