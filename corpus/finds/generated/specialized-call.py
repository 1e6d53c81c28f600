import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit(noinline=True)
def g(x):
    pass


@triton.jit
def f(n, p):
    for i in tl.range(n, warp_specialize=True):
        g(p)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
