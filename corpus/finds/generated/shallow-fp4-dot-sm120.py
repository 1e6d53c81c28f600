import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f():
    x = tl.zeros((16, 16), tl.uint8)
    y = tl.zeros((16, 1), tl.uint8)
    print("", tl.dot_scaled(x, y, "e2m1", x, y, "e2m1"))


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 120, 32))
