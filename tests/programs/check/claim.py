"""Claims a slot. For AMD, Triton 3.6.0 has each lane that holds a copy of it swap for itself."""

import os

import torch
import triton
import triton.language as tl


@triton.jit
def claim(slots, old):
    at = tl.arange(0, 2)
    tl.store(old + at, tl.atomic_cas(slots + at, at * 0, at + 1))


# The atomics on buffers are right.
os.environ["AMDGCN_USE_BUFFER_OPS"] = "0"
claim[(1,)](*(torch.zeros(2, dtype=torch.int32, device="cuda") for _ in range(2)))
