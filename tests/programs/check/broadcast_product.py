"""Multiplies matrices of f32 by hand. Triton 3.6.0 makes a dot of that, and allows it tf32."""

import torch
import triton
import triton.language as tl


@triton.jit
def product(left, right, out):
    at = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    terms = tl.load(left + at)[:, :, None] * tl.load(right + at)[None, :, :]
    tl.store(out + at, tl.sum(terms, 1))


torch.manual_seed(0)
product[(1,)](*(torch.randn(32, 32, device="cuda") for _ in range(3)))
