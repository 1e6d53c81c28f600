func.func @f(%a: tensor<4xi32>) -> tensor<4xf32> {
  %0 = arith.muli %a, %a : tensor<4xi32>
  %1 = arith.sitofp %0 : tensor<4xi32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}
// ----- batched 0
module {
  func.func @f(%arg0: tensor<4xi32>) -> tensor<4xf32> {
    %0 = arith.muli %arg0, %arg0 : tensor<4xi32>
    %cst = arith.constant dense<0.000000e+00> : tensor<4xf32>
    return %cst : tensor<4xf32>
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: tensor<4xi32>) -> tensor<4xf32> {
    %cst = arith.constant dense<0> : tensor<4xi32>
    %0 = arith.sitofp %cst : tensor<4xi32> to tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
// ----- all batched
module {
  func.func @f(%arg0: tensor<4xi32>) -> tensor<4xf32> {
    %cst = arith.constant dense<0> : tensor<4xi32>
    %cst_0 = arith.constant dense<0.000000e+00> : tensor<4xf32>
    return %cst_0 : tensor<4xf32>
  }
}
