"""Each function launches a kernel that Triton 3.6.0 cannot compile, or that the GPU cannot hold."""

import sys

import torch
import triton
import triton.language as tl


@triton.jit
def refine(out, tiles, steps):
    for tile in tl.range(0, tiles, flatten=True):
        value = 0.5
        for _ in range(steps):
            value = value * (2.0 - value)
        tl.store(out + tile, value)


@triton.jit
def copy(source, out):
    tl.store(out, tl.load(source))


def flattened(count=4):
    out = torch.zeros(4, device="cuda")
    refine[(1,)](out, count, 3)
    torch.testing.assert_close(out.cpu(), torch.full([4], 0.99609375))


def flattened_and_out_of_bounds():
    flattened(count=400)


def flattened_and_compiled():
    @torch.compile
    def refined(like):
        out = torch.empty_like(like)
        refine[(1,)](out, 4, 3)
        return out

    refined(torch.zeros(4, device="cuda"))


def flattened_for_ever():
    while True:
        flattened()


@triton.jit
def count_tokens(tokens, counts, BLOCK: tl.constexpr):
    loaded = tl.load(tokens + tl.arange(0, BLOCK))
    if BLOCK != 64:
        loaded = loaded.to(tl.int32)
    tl.store(counts + tl.arange(0, 8), tl.histogram(loaded, 8))


def tuned():
    configs = [triton.Config({"BLOCK": block}) for block in (32, 64, 128)]
    tokens = torch.zeros(128, dtype=torch.int64, device="cuda")
    counts = torch.zeros(8, dtype=torch.int32, device="cuda")
    triton.autotune(configs, key=[])(count_tokens)[(1,)](tokens, counts)


@triton.jit
def multiply(a, b, out, depth, BLOCK_M: tl.constexpr, BLOCK_K: tl.constexpr):
    rows, inner = tl.arange(0, BLOCK_M), tl.arange(0, BLOCK_K)
    total = tl.zeros([BLOCK_M, BLOCK_M], tl.float32)
    for start in range(0, depth, BLOCK_K):
        x = tl.load(a + rows[:, None] * depth + start + inner[None, :])
        y = tl.load(b + (start + inner[:, None]) * BLOCK_M + rows[None, :])
        total += tl.dot(x, y)
    tl.store(out + rows[:, None] * BLOCK_M + rows[None, :], total)


def launch_multiply(block_k, **options):
    a = torch.ones(64, 1024, dtype=torch.float16, device="cuda")
    out = torch.zeros(64, 64, device="cuda")
    multiply[(1,)](a, a, out, 1024, 64, block_k, **options)
    assert (out == 1024).all()


def too_many_stages():
    launch_multiply(128, num_stages=6)


def too_large_a_tile():
    launch_multiply(512, num_stages=1)


def too_many_threads():
    value = torch.ones(1, device="cuda")
    copy[(1,)](value, value, num_warps=64)


def out_of_bounds():
    value = torch.ones(1, device="cuda")
    copy[(1,)](value[1:], value)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print("it ran")
