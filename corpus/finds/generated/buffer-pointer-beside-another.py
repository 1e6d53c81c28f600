import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p, q, n, r):
    x = q + tl.arange(0, 1)
    for i in range(n & 1):
        r = p
        x += 1
        print("", tl.load(x))
    print("", r)


signature = {"p": "*i32", "q": "*fp32", "n": "i32", "r": "*i32"}
attrs = {
    (0,): [["tt.pointer_range", 32]],
    (1,): [["tt.pointer_range", 32]],
    (3,): [["tt.pointer_range", 32]],
}
source = triton.compiler.ASTSource(f, signature, {}, attrs)
triton.compile(source, target=GPUTarget("hip", "gfx1250", 32))
