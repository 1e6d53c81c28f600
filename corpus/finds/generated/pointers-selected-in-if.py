import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    x = tl.arange(0, 2)
    y = q + x
    if n:
        y = tl.where(x, y, p)
    print("", y)


signature = {"n": "i32", "p": "*fp32", "q": "*fp32"}
attrs = {(2,): [["tt.pointer_range", 32]]}
source = triton.compiler.ASTSource(f, signature, {}, attrs)
triton.compile(source, target=GPUTarget("hip", "gfx90a", 64))
