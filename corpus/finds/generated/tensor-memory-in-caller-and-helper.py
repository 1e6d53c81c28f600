import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit(noinline=True)
def g():
    print("", tl.dot(tl.zeros((64, 64), tl.float32), tl.zeros((64, 64), tl.float32)))


@triton.jit
def f():
    g()
    x = tl.zeros((64, 64), tl.float32)
    print("", tl.dot(x, x))


source = triton.compiler.ASTSource(f, {})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
