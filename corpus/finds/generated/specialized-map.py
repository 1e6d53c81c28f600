import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def g(x, y):
    if x:
        return x
    return 1.0


@triton.jit
def f(n):
    x = tl.zeros([1], tl.float32)
    for i in tl.range(n, warp_specialize=True):
        x += tl.map_elementwise(g, x, x)
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
