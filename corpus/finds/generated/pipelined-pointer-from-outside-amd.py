import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q, c):
    x = tl.arange(0, 2)
    y = q + x
    z = x
    for i in tl.range(n, num_stages=2):
        w = tl.load(y)
        y = p + x
        z = tl.where(c, w, 1)
    print("", z)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*i32", "q": "*i32", "c": "i1"})
triton.compile(source, target=GPUTarget("hip", "gfx1200", 32))
