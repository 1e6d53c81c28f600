# Triton 3.9.0 miscompiles this kernel for hip:gfx942:
# wrong result: values differ in the lowering of tt.atomic_rmw
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def kernel(in0, n0, out0):
    pid = tl.program_id(0)
    x0 = in0.load([pid * 32, 0])
    tl.atomic_min(
        out0 + (tl.arange(0, 32)[:, None] * n0 + tl.arange(0, 32)[None, :]) // 4, x0, sem="relaxed"
    )


def data(size, dtype, low=0, high=0, seed=0):
    i = torch.arange(size)
    return ((i * i * 31 + i * 17 + seed * 101) % 8191 % (high - low + 1) + low).to(dtype).cuda()


in0 = data(2048, torch.int32, -3, 4, 0)
out0 = data(1148, torch.int32, -3, 4, 2)
kernel[(2,)](TensorDescriptor.from_tensor(in0.view([64, 32]), [32, 32]), 36, out0)
torch.cuda.synchronize()
got = out0.cpu().double()[[0, 3, 4, 5, 6, 9, 11, 12]].tolist()
expected = [-3, -2, -2, -3, -3, -3, -3, -2]
assert got == expected, f"out0 has {got}, and should have {expected}"
