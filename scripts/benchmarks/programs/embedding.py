"""Sum the rows of a table that each bag names, so that the addresses depend on loaded data."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def bag_kernel(table_ptr, ids_ptr, out_ptr, LENGTH: tl.constexpr, WIDTH: tl.constexpr):
    bag, columns = tl.program_id(0), tl.arange(0, WIDTH)
    ids = tl.load(ids_ptr + bag * LENGTH + tl.arange(0, LENGTH))
    rows = tl.load(table_ptr + ids[:, None] * WIDTH + columns[None, :])
    tl.store(out_ptr + bag * WIDTH + columns, tl.sum(rows, axis=0))


torch.manual_seed(0)
bags, length, width = 12_000, 16, 64
table = torch.randn(50_000, width, device=DEVICE)
ids = torch.randint(len(table), (bags, length), device=DEVICE)
out = torch.empty(bags, width, device=DEVICE)
bag_kernel[(bags,)](table, ids, out, LENGTH=length, WIDTH=width)

expected = table[ids].sum(1)
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(out, expected, atol=1e-4, rtol=1e-4)
