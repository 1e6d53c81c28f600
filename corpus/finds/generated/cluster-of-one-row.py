import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def g(x, y):
    return x


@triton.jit
def f(p):
    print(
        "", tl.reduce(tl.make_tensor_descriptor(p, [1, 4], [4, 1], [1, 4]).load([1 * 1, 0]), 1, g)
    )


source = triton.compiler.ASTSource(f, {"p": "*i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 2})
