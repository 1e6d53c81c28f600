import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n):
    for i in tl.range(n, warp_specialize=True):
        x = tl.zeros([64, 64], tl.float32)
        for j in range(n):
            y = tl.zeros((64, 64), tl.float32)
            x += tl.dot(y, y)
        print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
