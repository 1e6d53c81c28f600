import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(in0, in1, out0):
    pid = tl.program_id(0)
    x0 = tl.load((in0 + (tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :])) + pid * 16)
    x1 = tl.load((in1 + (tl.arange(0, 64)[:, None] * 32 + tl.arange(0, 32)[None, :])) + pid * 1)
    x2 = tl.dot(x0, x1, out_dtype=tl.int32)
    tl.store(out0 + pid * 2048 + (tl.arange(0, 64)[:, None] * 32 + tl.arange(0, 32)[None, :]), x2)


source = triton.compiler.ASTSource(
    kernel,
    {"in0": "*i8", "in1": "*i8", "out0": "*i32"},
    {},
    {
        (0,): [["tt.divisibility", 16]],
        (1,): [["tt.divisibility", 16]],
        (2,): [["tt.divisibility", 16]],
    },
)
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={"num_ctas": 4})
