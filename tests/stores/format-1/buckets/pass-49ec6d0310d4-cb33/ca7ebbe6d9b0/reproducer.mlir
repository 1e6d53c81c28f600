module {
  func.func @f(%arg0: tensor<1x1x1xf32>) {
    %0 = scf.forall (%arg1) in (4) shared_outs(%arg2 = %arg0) -> (tensor<1x1x1xf32>) {
      scf.forall.in_parallel {
      }
    }
    %collapsed = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<1x1x1xf32> into tensor<1x1xf32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(scf-forall-to-for))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
