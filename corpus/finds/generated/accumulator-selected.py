import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n):
    x = tl.zeros([64, 64], tl.float32)
    for i in range(n):
        x = tl.where(i != 1, 1.0, x)
        x = tl.dot(x, x, x)
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
