import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def g(x, y):
    while x:
        x = 1
    return x


@triton.jit
def f():
    print("", tl.reduce(tl.arange(0, 1), 0, g))


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("hip", "gfx1250", 32))
