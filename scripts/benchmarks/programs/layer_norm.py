"""Run a layer norm forward and backward. Atomics sum the gradients of its parameters."""

import sys

import torch
import triton
import triton.language as tl

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@triton.jit
def forward_kernel(x_ptr, w_ptr, b_ptr, y_ptr, mean_ptr, scale_ptr, width, BLOCK: tl.constexpr):
    row = tl.program_id(0)
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    x = tl.load(x_ptr + row * width + columns, mask=inside, other=0.0)
    mean = tl.sum(x, axis=0) / width
    centered = tl.where(inside, x - mean, 0.0)
    scale = 1 / tl.sqrt(tl.sum(centered * centered, axis=0) / width + 1e-5)
    w = tl.load(w_ptr + columns, mask=inside)
    b = tl.load(b_ptr + columns, mask=inside)
    tl.store(y_ptr + row * width + columns, centered * scale * w + b, mask=inside)
    tl.store(mean_ptr + row, mean)
    tl.store(scale_ptr + row, scale)


@triton.jit
def backward_kernel(
    x_ptr, w_ptr, mean_ptr, scale_ptr, dy_ptr, dx_ptr, dw_ptr, db_ptr, width, BLOCK: tl.constexpr
):
    row = tl.program_id(0)
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    x = tl.load(x_ptr + row * width + columns, mask=inside, other=0.0)
    dy = tl.load(dy_ptr + row * width + columns, mask=inside, other=0.0)
    scale = tl.load(scale_ptr + row)
    normal = (x - tl.load(mean_ptr + row)) * scale
    pulled = dy * tl.load(w_ptr + columns, mask=inside, other=0.0)
    correction = (normal * tl.sum(normal * pulled, axis=0) + tl.sum(pulled, axis=0)) / width
    tl.store(dx_ptr + row * width + columns, (pulled - correction) * scale, mask=inside)
    tl.atomic_add(dw_ptr + columns, dy * normal, mask=inside)
    tl.atomic_add(db_ptr + columns, dy, mask=inside)


class LayerNorm(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x: torch.Tensor, w: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        rows, width = x.shape
        y, mean, scale = torch.empty_like(x), x.new_empty(rows), x.new_empty(rows)
        forward_kernel[(rows,)](x, w, b, y, mean, scale, width, triton.next_power_of_2(width))
        ctx.save_for_backward(x, w, mean, scale)
        return y

    @staticmethod
    def backward(ctx, dy: torch.Tensor) -> tuple[torch.Tensor, ...]:
        x, w, mean, scale = ctx.saved_tensors
        rows, width = x.shape
        dx, dw, db = torch.empty_like(x), torch.zeros_like(w), torch.zeros_like(w)
        block = triton.next_power_of_2(width)
        backward_kernel[(rows,)](x, w, mean, scale, dy.contiguous(), dx, dw, db, width, block)
        return dx, dw, db


torch.manual_seed(0)
rows, width = 2560, 768
x = torch.randn(rows, width, device=DEVICE, requires_grad=True)
w = torch.randn(width, device=DEVICE, requires_grad=True)
b = torch.randn(width, device=DEVICE, requires_grad=True)
dy = torch.randn_like(x)
y = LayerNorm.apply(x, w, b)
results = [y, *torch.autograd.grad(y, (x, w, b), dy)]

y = torch.nn.functional.layer_norm(x, (width,), w, b)
expected = [y, *torch.autograd.grad(y, (x, w, b), dy)]
if "--no-compare" not in sys.argv:
    torch.testing.assert_close(results, expected, atol=1e-3, rtol=1e-4)
