import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p, q):
    x = tl.arange(0, 2)
    y = p + x
    z = x.to(tl.float32)
    for i in tl.range(n, num_stages=2):
        w = tl.load(y)
        y = q + x
        z += w
    print("", z)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32", "q": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
