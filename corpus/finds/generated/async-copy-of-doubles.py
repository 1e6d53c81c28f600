import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(in0, n0, in1, n1, in2, out0):
    pid = tl.program_id(0)
    x0 = tl.load((in0 + pid) + pid * 16)
    acc1 = tl.full([32, 16], 1, tl.float64)
    for i0 in range(x0 & 3):
        x3 = tl.load(
            (in1 + (tl.arange(0, 32)[:, None] * 16 + tl.arange(0, 16)[None, :]))
            + (pid * 3 + i0) * 16
        )
        acc0 = x3
        for i1 in range(pid, n0, tl.num_programs(0)):
            x1 = tl.load(
                (in1 + (tl.arange(0, 32)[:, None] * n1 + tl.arange(0, 32)[None, :]))
                + ((pid * 3 + i0) * 4 + i1) * 16
            )
            x2 = in2.load([((pid * 3 + i0) * 4 + i1) * 32, 0])
            acc0 = tl.dot(x1, x2, acc=acc0, out_dtype=tl.float64)
        acc1 += acc0
    out0.store([pid * 32, 0], acc1)


source = triton.compiler.ASTSource(
    kernel,
    {
        "in0": "*i32",
        "n0": "i32",
        "in1": "*fp64",
        "n1": "i32",
        "in2": "tensordesc<fp64[32, 16]>",
        "out0": "tensordesc<fp64[32, 16]>",
    },
    {},
    {
        (0,): [["tt.divisibility", 16], ["tt.pointer_range", 32]],
        (2,): [["tt.divisibility", 16], ["tt.pointer_range", 32]],
        (3,): [["tt.divisibility", 16]],
    },
)
triton.compile(source, target=GPUTarget("hip", "gfx950", 64), options={})
