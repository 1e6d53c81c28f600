import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    x = tl.arange(0, 1)
    y = q + x
    if n:
        y = p + x
    print("", y)


signature = {"n": "i32", "p": "*fp32", "q": "*fp32"}
attrs = {(2,): [["tt.pointer_range", 32]]}
source = triton.compiler.ASTSource(f, signature, {}, attrs)
triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
