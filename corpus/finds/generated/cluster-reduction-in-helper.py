import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit(noinline=True)
def g():
    print("", tl.max(tl.zeros((2, 2), tl.float32)))
    return tl.max(tl.zeros([2], tl.float32))


@triton.jit
def f():
    g()


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_ctas": 2})
