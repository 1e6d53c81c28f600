from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(n, p):
    x = tl.zeros([64, 64], tl.float32)
    for i in tl.range(n, warp_specialize=True):
        x = tl.dot(
            tl.make_tensor_descriptor(p, [64, 64], [64, 1], [64, 64]).load([1, 0]),
            tl.zeros((64, 64), tl.float32),
        )
    tl.make_tensor_descriptor(p, [64, 64], [64, 1], [64, 64]).atomic_add([1 * 64, 0], x)


source = triton.compiler.ASTSource(f, {"n": "i32", "p": "*fp32"})
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("cuda", 90, 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("cuda", 90, 32))
