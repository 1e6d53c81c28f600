from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, a, b, p, q):
    x = tl.zeros([64, 32], tl.float32)
    y = tl.arange(0, 64)
    z = p + y
    for i in tl.range(n, warp_specialize=True):
        w = p + y
        if n:
            b.atomic_add([1], tl.arange(0, 32))
            w = q + y
        x = tl.dot(a.load([1, 0]), x.to(tl.float16))
        z = w
    print("", x, z)


signature = {
    "n": "i32",
    "a": "tensordesc<fp16[64, 64]>",
    "b": "tensordesc<i32[32]>",
    "p": "*fp32",
    "q": "*fp32",
}
source = triton.compiler.ASTSource(f, signature)
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("cuda", 120, 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("cuda", 120, 32))
