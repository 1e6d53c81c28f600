import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    for i in tl.range(n, warp_specialize=True):
        x = tl.arange(0, 64)
        y = x[:, None] + x
        tl.atomic_add(q + y, tl.dot(tl.load(p + y), y.to(tl.float32)))


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32", "q": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
