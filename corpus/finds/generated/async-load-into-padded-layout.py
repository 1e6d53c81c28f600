import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource


@gluon.jit
def f(p):
    gl.nvidia.hopper.async_copy.async_load(
        gl.allocate_shared_memory(
            gl.float32, [32], gl.PaddedSharedLayout([[32, 8]], [[1], [2], [4], [8], [16]], [], [32])
        ),
        p + gl.arange(0, 32, gl.BlockedLayout([1], [32], [4], [0])),
    )


source = GluonASTSource(f, {"p": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 100, 32))
