"""Triton 3.6.0 takes this sum for a matrix product, though it runs over the other axis."""

import torch
import triton
import triton.language as tl


@triton.jit
def weigh(rows, weights, out):
    index = tl.arange(0, 16)
    tile = index[:, None] * 16 + index[None, :]
    a = tl.load(tl.load(rows).to(tl.pointer_type(tl.float32)) + tile)
    b = tl.load(weights + tile)
    tl.store(out + tile, tl.sum(a[:, :, None] * b[None, :, :], axis=2))


def test_weigh():
    torch.manual_seed(0)
    a, both = torch.rand(16, 16, device="cuda"), torch.rand(2, 16, 16, device="cuda")
    weigh[(1,)](torch.tensor([a.data_ptr()], device="cuda"), both[0], both[1])
    torch.testing.assert_close(both[1], a * both[0].sum(1))


if __name__ == "__main__":
    test_weigh()
