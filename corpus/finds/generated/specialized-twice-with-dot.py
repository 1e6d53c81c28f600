from types import SimpleNamespace

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def kernel(n0, in0, in1, out0):
    pid = tl.program_id(0)
    d1 = tl.make_tensor_descriptor(out0, [288, 16], [16, 1], [32, 16])
    for i0 in tl.range(3, warp_specialize=True):
        acc0 = tl.zeros([32, 16], tl.float32)
        for i1 in tl.range(n0, warp_specialize=True):
            x0 = tl.load(in0 + (tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]))
            d0 = tl.make_tensor_descriptor(in1, [288, 16], [16, 1], [32, 16])
            x1 = d0.load([((pid * 3 + i0) * 1 + i1) * 32, 0])
            acc0 = tl.dot(x0, x1, acc=acc0, input_precision="tf32x3")
        d1.atomic_add([(pid * 3 + i0) * 32, 0], acc0)


source = triton.compiler.ASTSource(
    kernel,
    {"n0": "i32", "in0": "*fp32", "in1": "*fp32", "out0": "*fp32"},
    {},
    {
        (0,): [["tt.divisibility", 16]],
        (1,): [["tt.divisibility", 16]],
        (2,): [["tt.divisibility", 16]],
        (3,): [["tt.divisibility", 16]],
    },
)
stand_in = SimpleNamespace(get_current_target=lambda: GPUTarget("cuda", 100, 32))
triton.runtime.driver.set_active(stand_in)
triton.compile(source, target=GPUTarget("cuda", 100, 32), options={})
