import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n):
    x = tl.zeros([64, 64], tl.float32)
    for i in range(n):
        y = x
        for j in tl.range(n, -1):
            y = tl.dot(tl.zeros((64, 32), tl.float32), tl.zeros((32, 64), tl.float32))
        z = x
        for i2 in tl.range(n):
            z += y
        x = z
    print("", x)


source = triton.compiler.ASTSource(f, {"n": "i32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
