import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a):
    for i in tl.range(2, warp_specialize=True):
        a += 1.0
    print("", a)


source = triton.compiler.ASTSource(f, {"a": "fp32"})
triton.compile(source, target=GPUTarget("cuda", 120, 32))
