import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(n0, in0, n1, in1, n2, out0):
    pid = tl.program_id(0)
    acc0 = tl.zeros([32, 32], tl.float64)
    for i0 in range(pid, n0, tl.num_programs(0)):
        x0 = tl.load(in0 + (tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :] * n1))
        x1 = tl.load(
            (in1 + (tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :] * n2))
            + (pid * 3 + i0) * 1
        )
        acc0 = tl.dot(tl.trans(x0), x1, acc=acc0, out_dtype=tl.float64)
    tl.store(out0 + pid * 1055 + (tl.arange(0, 32)[:, None] * 33 + tl.arange(0, 32)[None, :]), acc0)


source = triton.compiler.ASTSource(
    kernel,
    {
        "n0": "i32",
        "in0": "*fp64",
        "n1": "constexpr",
        "in1": "*fp64",
        "n2": "constexpr",
        "out0": "*fp64",
    },
    {"n1": 1, "n2": 1},
    {
        (1,): [["tt.divisibility", 16], ["tt.pointer_range", 32]],
        (3,): [["tt.divisibility", 16], ["tt.pointer_range", 32]],
        (5,): [["tt.divisibility", 16], ["tt.pointer_range", 32]],
    },
)
triton.compile(source, target=GPUTarget("hip", "gfx950", 64), options={"num_warps": 8})
