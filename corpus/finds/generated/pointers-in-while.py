import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    while n:
        x = tl.load(q)
        q = p
        print("", x)


signature = {"n": "i32", "p": "*fp32", "q": "*fp32"}
attrs = {(2,): [["tt.pointer_range", 32]]}
source = triton.compiler.ASTSource(f, signature, {}, attrs)
triton.compile(source, target=GPUTarget("hip", "gfx942", 64))
