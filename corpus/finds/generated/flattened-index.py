import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, m):
    for i in tl.range(3, flatten=True):
        x = i
        for j in range(n, -1):
            x = 1
        m += x
    print("", m)


source = triton.compiler.ASTSource(f, {"n": "i32", "m": "i32"})
triton.compile(source, target=GPUTarget("hip", "gfx1100", 32))
