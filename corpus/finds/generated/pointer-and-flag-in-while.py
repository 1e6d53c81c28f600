import triton
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p, c, q):
    x = True
    while c:
        q = p
        x = c
    print("", q, x)


signature = {"p": "*i32", "c": "i1", "q": "*i32"}
attrs = {(2,): [["tt.pointer_range", 32]]}
source = triton.compiler.ASTSource(f, signature, {}, attrs)
triton.compile(source, target=GPUTarget("hip", "gfx1250", 32))
