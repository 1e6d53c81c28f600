"""Run causal flash attention forward, in fp16."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


# The loop's bound is constant, since with NumPy 2.4 Triton 3.6.0's interpreter fails on any other.
@triton.jit
def attention_kernel(
    q_ptr,
    k_ptr,
    v_ptr,
    out_ptr,
    scale,
    LENGTH: tl.constexpr,
    DIM: tl.constexpr,
    BLOCK: tl.constexpr,
):
    head = tl.program_id(1) * LENGTH * DIM
    queries = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    dims = tl.arange(0, DIM)
    q = tl.load(q_ptr + head + queries[:, None] * DIM + dims[None, :])
    peak = tl.full((BLOCK,), -float("inf"), dtype=tl.float32)
    mass = tl.zeros((BLOCK,), dtype=tl.float32)
    total = tl.zeros((BLOCK, DIM), dtype=tl.float32)
    for start in range(0, LENGTH, BLOCK):
        keys = start + tl.arange(0, BLOCK)
        k = tl.load(k_ptr + head + keys[None, :] * DIM + dims[:, None])
        v = tl.load(v_ptr + head + keys[:, None] * DIM + dims[None, :])
        scores = tl.where(keys[None, :] <= queries[:, None], tl.dot(q, k) * scale, -float("inf"))
        new_peak = tl.maximum(peak, tl.max(scores, axis=1))
        decay = tl.exp(peak - new_peak)
        weights = tl.exp(scores - new_peak[:, None])
        mass = mass * decay + tl.sum(weights, axis=1)
        total = tl.dot(weights.to(tl.float16), v, total * decay[:, None])
        peak = new_peak
    out = (total / mass[:, None]).to(tl.float16)
    tl.store(out_ptr + head + queries[:, None] * DIM + dims[None, :], out)


torch.manual_seed(0)
batch, heads, length, dim = 6, 8, 512, 64
q, k, v = (torch.randn(batch, heads, length, dim, device=DEVICE).half() for _ in range(3))
out = torch.empty_like(q)
attention_kernel[(length // 64, batch * heads)](q, k, v, out, dim**-0.5, length, DIM=dim, BLOCK=64)

attend = torch.nn.functional.scaled_dot_product_attention
expected = attend(q.float(), k.float(), v.float(), is_causal=True)
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(out.float(), expected, atol=5e-3, rtol=5e-3)
