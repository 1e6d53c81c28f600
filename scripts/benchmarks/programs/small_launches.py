"""Take a few hundred steps of gradient descent with momentum, one small launch for each."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def step_kernel(weight_ptr, velocity_ptr, gradient_ptr, rate, count, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < count
    gradient = tl.load(gradient_ptr + offsets, mask=inside)
    velocity = 0.9 * tl.load(velocity_ptr + offsets, mask=inside) + gradient
    weight = tl.load(weight_ptr + offsets, mask=inside) - rate * velocity
    tl.store(velocity_ptr + offsets, velocity, mask=inside)
    tl.store(weight_ptr + offsets, weight, mask=inside)


torch.manual_seed(0)
steps, count, rate = 500, 7000, 0.01
weight, velocity = torch.randn(count, device=DEVICE), torch.zeros(count, device=DEVICE)
expected, expected_velocity = weight.clone(), velocity.clone()
for _ in range(steps):
    gradient = torch.randn(count, device=DEVICE)
    step_kernel[(triton.cdiv(count, 256),)](weight, velocity, gradient, rate, count, BLOCK=256)
    expected_velocity = 0.9 * expected_velocity + gradient
    expected -= rate * expected_velocity

if "--no-compare" not in sys.argv:
    torch.testing.assert_close(weight, expected, atol=1e-4, rtol=1e-4)
