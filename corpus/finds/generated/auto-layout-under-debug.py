import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource

L0 = gl.constexpr(gl.BlockedLayout([4], [32], [4], [0]))


@gluon.jit
def kernel(in0, n0, n1, out0):
    pid = gl.program_id(0)
    x0 = gl.set_auto_layout(gl.load(in0 + (gl.arange(0, 1, gl.AutoLayout()) * n0)), L0)
    gl.store(out0 + pid * 1 + (gl.arange(0, 1, L0) * n1), x0)


source = GluonASTSource(
    kernel,
    {"in0": "*fp32", "n0": "constexpr", "n1": "constexpr", "out0": "*fp32"},
    {"n0": 1, "n1": 1},
    {(0,): [["tt.divisibility", 16]], (3,): [["tt.divisibility", 16]]},
)
triton.compile(
    source,
    target=GPUTarget("cuda", 100, 32),
    options={"maxnreg": 168, "enable_fp_fusion": True, "debug": True},
)
