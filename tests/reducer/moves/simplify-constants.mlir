func.func @f(%c: i1) {
  %0 = arith.constant dense<[3.5, 9.25]> : tensor<2xf32>
  cf.assert %c, "layer 12 of the private model"
  return
}
// ----- batched 0
module {
  func.func @f(%arg0: i1) {
    %cst = arith.constant dense<0.000000e+00> : tensor<2xf32>
    cf.assert %arg0, "layer 12 of the private model"
    return
  }
}
// ----- batched 1
module {
  func.func @f(%arg0: i1) {
    %cst = arith.constant dense<[3.500000e+00, 9.250000e+00]> : tensor<2xf32>
    cf.assert %arg0, ""
    return
  }
}
// ----- all batched
module {
  func.func @f(%arg0: i1) {
    %cst = arith.constant dense<0.000000e+00> : tensor<2xf32>
    cf.assert %arg0, ""
    return
  }
}
// ----- alone 0
module {
  func.func @f(%arg0: i1) {
    %cst = arith.constant dense<1.000000e+00> : tensor<2xf32>
    cf.assert %arg0, "layer 12 of the private model"
    return
  }
}
