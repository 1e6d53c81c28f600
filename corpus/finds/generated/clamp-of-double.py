import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a):
    print("", tl.clamp(a, -1, 1))


source = triton.compiler.ASTSource(f, {"a": "fp64"})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
