# Triton 3.9.0 miscompiles this kernel for hip:gfx1200:
# wrong result after tritonamdgpu-pipeline: values differ
import torch
import triton
import triton.language as tl


@triton.jit
def kernel(n0, in0, in1, in2, n1, in3, out0, out1):
    pid = tl.program_id(0)
    acc0 = tl.full([16, 16], 1, tl.float32)
    x5 = tl.load((in3 + pid) + pid * 16)
    acc1 = x5
    for i0 in range(pid, n0, tl.num_programs(0)):
        x0 = tl.load(
            (in0 + (tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]))
            + (pid * 4 + i0) * 16
        )
        x1 = tl.load(
            (in1 + (tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]))
            + (pid * 4 + i0) * 256
        )
        x2 = tl.load(
            (in2 + (tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]))
            + (pid * 4 + i0) * 16
        )
        x3 = tl.dot(tl.trans(x0), x1, acc=x2, input_precision="ieee")
        x4 = pid + n1
        acc0 += x3
        acc1 = x4
    tl.store(out0 + pid * 256 + (tl.arange(0, 16)[:, None] * 16 + tl.arange(0, 16)[None, :]), acc0)
    tl.store(out1 + pid, acc1)


def data(size, dtype, low=0, high=0, seed=0):
    i = torch.arange(size)
    return ((i * i * 31 + i * 17 + seed * 101) % 8191 % (high - low + 1) + low).to(dtype).cuda()


in0 = data(3968, torch.float32, -3, 4, 1)
in1 = data(3968, torch.float32, -3, 4, 2)
in2 = data(3968, torch.float32, -3, 4, 3)
in3 = data(3968, torch.int32, -3, 4, 5)
out0 = data(768, torch.float32)
out1 = data(3, torch.int32)
kernel[(3,)](4, in0, in1, in2, 1, in3, out0, out1)
torch.cuda.synchronize()
got = out1.cpu().double()[[1, 2]].tolist()
expected = [2, 3]
assert got == expected, f"out1 has {got}, and should have {expected}"
