"""A matrix product whose loop Triton spreads over more warps than the launch asks for."""

import torch
import triton
import triton.language as tl


@triton.jit
def product(a, b, out, depth):
    left = tl.make_tensor_descriptor(a, [128, depth], [depth, 1], [128, 64])
    right = tl.make_tensor_descriptor(b, [128, depth], [depth, 1], [128, 64])
    result = tl.make_tensor_descriptor(out, [128, 128], [128, 1], [128, 128])
    row, column = tl.program_id(0) * 128, tl.program_id(1) * 128
    total = tl.zeros((128, 128), tl.float32)
    for k in tl.range(0, depth, 64, warp_specialize=True):
        total = tl.dot(left.load([row, k]), right.load([column, k]).T, total)
    result.store([row, column], total.to(tl.float16))


triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
a, b, out = (torch.randn(128, columns, device="cuda").half() for columns in (256, 256, 128))
assert product[(1,)](a, b, out, 256).metadata.num_warps > 4
