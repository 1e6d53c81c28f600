func.func @flip(%x: f32) -> f32 {
  %once = "toy.negate"(%x) : (f32) -> f32
  %twice = "toy.negate"(%once) : (f32) -> f32
  return %twice : f32
}

func.func @distance(%a: f32, %b: f32) -> f32 {
  %difference = arith.subf %a, %b : f32
  %negated = "toy.negate"(%difference) : (f32) -> f32
  %again = "toy.negate"(%negated) : (f32) -> f32
  %larger = arith.maximumf %negated, %again : f32
  %half = arith.constant 0.5 : f32
  %scaled = arith.mulf %larger, %half : f32
  return %scaled : f32
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(toy-simplify))"
    }
  }
#-}
