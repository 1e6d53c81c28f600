"""Multiply two fp16 matrices by tiles, and accumulate in fp32."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


# The loop's bound is constant, since with NumPy 2.4 Triton 3.6.0's interpreter fails on any other.
@triton.jit
def matmul_kernel(
    a_ptr, b_ptr, c_ptr, M, N, K: tl.constexpr, TILE: tl.constexpr, STEP: tl.constexpr
):
    rows = (tl.program_id(0) * TILE + tl.arange(0, TILE))[:, None]
    columns = (tl.program_id(1) * TILE + tl.arange(0, TILE))[None, :]
    total = tl.zeros((TILE, TILE), dtype=tl.float32)
    for start in range(0, K, STEP):
        inner = start + tl.arange(0, STEP)
        across, down = inner[None, :], inner[:, None]
        a = tl.load(a_ptr + rows * K + across, mask=(rows < M) & (across < K), other=0.0)
        b = tl.load(b_ptr + down * N + columns, mask=(down < K) & (columns < N), other=0.0)
        total = tl.dot(a, b, total)
    tl.store(c_ptr + rows * N + columns, total.to(tl.float16), mask=(rows < M) & (columns < N))


torch.manual_seed(0)
M, N, K = 1500, 1024, 768
a = torch.randn(M, K, device=DEVICE, dtype=torch.float16)
b = torch.randn(K, N, device=DEVICE, dtype=torch.float16)
c = a.new_empty(M, N)
matmul_kernel[(triton.cdiv(M, 64), triton.cdiv(N, 64))](a, b, c, M, N, K, TILE=64, STEP=32)

expected = a.float() @ b.float()
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(c.float(), expected, atol=1e-2, rtol=2e-3)
