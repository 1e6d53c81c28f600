"""Gate one long vector with the SiLU of another."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def swiglu_kernel(gate_ptr, up_ptr, out_ptr, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    gate = tl.load(gate_ptr + offsets, mask=inside)
    up = tl.load(up_ptr + offsets, mask=inside)
    tl.store(out_ptr + offsets, gate / (1 + tl.exp(-gate)) * up, mask=inside)


torch.manual_seed(0)
count = 15_000_003
gate, up = torch.randn(count, device=DEVICE), torch.randn(count, device=DEVICE)
out = torch.empty_like(gate)
swiglu_kernel[(triton.cdiv(count, 1024),)](gate, up, out, count, BLOCK=1024)

expected = torch.nn.functional.silu(gate) * up
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(out, expected)
