# Triton 3.9.0 miscompiles this kernel for cuda:90:
# wrong result: it ends in a fault, misaligned access to shared memory in ttg.local_alloc
import torch
from triton.experimental import gluon
from triton.experimental.gluon import language as gl

BLOCKED = gl.constexpr(gl.BlockedLayout([8], [32], [4], [0]))
PADDED = gl.constexpr(gl.PaddedSharedLayout.with_identity_for([[32, 4]], [1024], [0]))


@gluon.jit
def kernel(values, out):
    at = gl.arange(0, 1024, BLOCKED)
    shared = gl.allocate_shared_memory(gl.float16, [1024], PADDED, gl.load(values + at))
    gl.store(out + at, shared.load(BLOCKED))


values = torch.arange(1024, dtype=torch.float16).cuda()
out = torch.zeros_like(values)
kernel[(1,)](values, out)
assert out.tolist() == values.tolist()
