"""Take the softmax of each row of a matrix."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def softmax_kernel(x_ptr, out_ptr, stride, width, BLOCK: tl.constexpr):
    start = tl.program_id(0) * stride
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    x = tl.load(x_ptr + start + columns, mask=inside, other=-float("inf"))
    weights = tl.exp(x - tl.max(x, axis=0))
    tl.store(out_ptr + start + columns, weights / tl.sum(weights, axis=0), mask=inside)


torch.manual_seed(0)
rows, width = 8192, 1000
x = torch.randn(rows, width, device=DEVICE)
out = torch.empty_like(x)
softmax_kernel[(rows,)](x, out, x.stride(0), width, BLOCK=triton.next_power_of_2(width))

expected = torch.softmax(x, dim=1)
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(out, expected)
