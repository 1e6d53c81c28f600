import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n):
    x = tl.zeros([64, 64], tl.float32)
    for i in range(n):
        y = x
        for j in tl.range(n, warp_specialize=True):
            y = tl.dot(x, x)
        z = x
        if n:
            z += y
        x = z
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
