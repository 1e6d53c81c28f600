"""Write a few rows to scattered slots of a 2 GB cache, of which nothing else is touched."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def scatter_kernel(rows_ptr, slots_ptr, cache_ptr, WIDTH: tl.constexpr):
    row = tl.program_id(0)
    columns = tl.arange(0, WIDTH)
    slot = tl.load(slots_ptr + row)
    tl.store(cache_ptr + slot * WIDTH + columns, tl.load(rows_ptr + row * WIDTH + columns))


torch.manual_seed(0)
count, capacity, width = 256, 2**19, 1024
cache = torch.empty(capacity, width, device=DEVICE)
rows = torch.randn(count, width, device=DEVICE)
slots = torch.randperm(capacity)[:count].to(DEVICE)
scatter_kernel[(count,)](rows, slots, cache, WIDTH=width)

written = cache[slots]
if "--no-compare" not in sys.argv:
    assert torch.equal(written, rows)
