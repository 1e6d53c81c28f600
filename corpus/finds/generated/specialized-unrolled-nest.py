from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a, b, p, q, n):
    for i in tl.range(n, loop_unroll_factor=2, warp_specialize=True):
        x = tl.arange(0, 32)
        y = q + x
        for j in range(n):
            b.atomic_add([1, 0], tl.dot(tl.zeros((16, 32), tl.float16), a.load([1, 0])))
            y = p + x
        print("", y)


signature = {
    "a": "tensordesc<fp16[32, 64]>",
    "b": "tensordesc<fp32[16, 64]>",
    "p": "*fp16",
    "q": "*fp16",
    "n": "i32",
}
source = triton.compiler.ASTSource(f, signature)
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("cuda", 120, 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("cuda", 120, 32))
