from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def f(p):
    tl.make_tensor_descriptor(p, [4], [1], [4]).atomic_add([1 * 4], tl.zeros([4], tl.float32))


source = triton.compiler.ASTSource(f, {"p": "*fp32"})
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("hip", "gfx1250", 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("hip", "gfx1250", 32))
