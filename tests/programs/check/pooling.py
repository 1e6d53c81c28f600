"""Sums patches of an image. Triton 3.6.0 lowers that reduction wrongly."""

import torch
import triton
import triton.language as tl


@triton.jit
def pool(image, sums):
    at = tl.arange(0, 16)
    pixels = tl.load(image + at[:, None] * 16 + at[None, :])
    patches = pixels.reshape(4, 4, 4, 4).permute(0, 2, 1, 3).reshape(16, 16)
    tl.store(sums + at, tl.sum(patches, 1))


image = torch.arange(256, dtype=torch.int32, device="cuda")
pool[(1,)](image, torch.empty(16, dtype=torch.int32, device="cuda"))
