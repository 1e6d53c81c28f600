from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(a, n):
    for i in range(n):
        a.atomic_add([1], tl.zeros([16], tl.float32))


source = triton.compiler.ASTSource(f, {"a": "tensordesc<fp32[16]>", "n": "i32"})
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("hip", "gfx1250", 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("hip", "gfx1250", 32))
