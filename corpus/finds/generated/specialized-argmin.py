import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    for i in tl.range(n, warp_specialize=True):
        print("", tl.argmin(tl.load(p + tl.arange(0, 1)), 0))


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
