import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, a, b):
    x = tl.arange(0, 64)
    for i in tl.range(n, loop_unroll_factor=3, warp_specialize=True):
        y = tl.zeros([64, 64], tl.float32)
        for j in range(n):
            y = tl.dot(a.load([1, 0]), y.to(tl.float16))
            x = b.load([1])
        print("", y)
    print("", x)


signature = {"n": "i32", "a": "tensordesc<fp16[64, 64]>", "b": "tensordesc<i32[64]>"}
source = triton.compiler.ASTSource(f, signature)
triton.compile(source, target=GPUTarget("cuda", 120, 32))
