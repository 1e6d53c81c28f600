# Triton 3.9.0 miscompiles this kernel for hip:gfx950:
# wrong result: values differ in the lowering of ttg.local_load
import torch
import triton
import triton.language as tl


@triton.jit
def kernel(n, stride, left, out):
    rows, columns = tl.arange(0, 16)[:, None], tl.arange(0, 128)
    identity = (columns[:, None] == columns).to(tl.float16)
    acc = tl.zeros([16, 128], tl.float32)
    for i in range(n):
        x = tl.load(left + i + rows * stride + columns)
        acc = tl.dot(x.to(tl.float16), identity, acc)
    tl.store(out + rows * 128 + columns, acc)


left = torch.arange(300, dtype=torch.float32).cuda()
out = torch.zeros(16, 128).cuda()
kernel[(1,)](2, 2, left, out)
got, expected = out[8, :2].tolist(), [33, 35]
assert got == expected, f"out has {got}, and should have {expected}"
