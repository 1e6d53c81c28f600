"""Each test has one bug of its own. A comment names the line that is to be blamed for it."""

import torch
import triton
import triton.language as tl


def ones(*shape, dtype=torch.float32):
    return torch.ones(*shape, dtype=dtype, device="cuda")


@triton.jit
def unmasked(source, target, count):
    at = tl.program_id(0) * 8 + tl.arange(0, 8)
    tl.store(target + at, tl.load(source + at, at < count))  # store


def test_store():
    unmasked[(3,)](ones(20), ones(20), 20)


def test_store_again():
    unmasked[(2,)](ones(9), ones(9), 9)


@triton.jit
def reads_ahead(source, target):
    at = tl.arange(0, 8)
    value = tl.load(source + at)  # unused_load
    tl.store(target + at, value, at < 6)


def test_unused_load():
    out = ones(6) * 0
    reads_ahead[(1,)](ones(10)[4:], out)
    assert out.sum() == 6


@triton.jit
def wraps(cache, slot, stride):
    tl.store(cache + tl.load(slot) * stride, 1)  # overflow


def test_overflow():
    cache = torch.empty(5 << 30, dtype=torch.int8, device="cuda")
    wraps[(1,)](cache, ones(1, dtype=torch.int32) * (1 << 22), 1025)


@triton.jit
def shifts_too_far(cache, slot):
    tl.store(cache + (tl.load(slot) << 20), 1)  # shift


def test_shift():
    cache = torch.empty(5 << 30, dtype=torch.int8, device="cuda")
    shifts_too_far[(1,)](cache, ones(1, dtype=torch.int32) * 4096)


@triton.jit
def past_a_row(rows, out):
    row = tl.load(rows).to(tl.pointer_type(tl.float32))
    tl.store(out, tl.load(row + 4))  # table


def test_table():
    row = ones(4)
    past_a_row[(1,)](torch.tensor([row.data_ptr()], device="cuda"), ones(1))


@triton.jit
def adds_unsafely(total):
    tl.store(total, tl.program_id(0))  # stores


def test_stores():
    adds_unsafely[(2,)](ones(1))


@triton.jit
def shifts(x):
    own = tl.program_id(0)
    value = tl.load(x + own + 1)  # load_and_store
    tl.store(x + own, value)


def test_load_and_store():
    shifts[(3,)](torch.arange(4.0, device="cuda"))


@triton.jit
def zeroes_its_own_sum(total):
    if tl.program_id(0) == 0:
        tl.store(total, 0.0)  # zeroing
    tl.atomic_add(total, 1.0)


def test_zeroing():
    zeroes_its_own_sum[(4,)](ones(1))


@triton.jit
def forgets_to_wait(parts, arrived, sums):
    own = tl.program_id(0)
    tl.store(parts + own, 2.0)  # no_wait
    tl.atomic_add(arrived, 1)
    tl.store(sums + own, tl.sum(tl.load(parts + tl.arange(0, 4))))


def test_no_wait():
    forgets_to_wait[(4,)](ones(4), ones(1, dtype=torch.int32), ones(4))


@triton.jit
def relaxed_flag(part, flag, out):
    if tl.program_id(0) == 0:
        tl.store(part, 5.0)
        tl.atomic_xchg(flag, 1, sem="relaxed")
    else:
        while tl.atomic_add(flag, 0, sem="relaxed") == 0:
            pass
        tl.store(out, tl.load(part))  # relaxed


def test_relaxed():
    relaxed_flag[(2,)](ones(1), ones(1, dtype=torch.int32) * 0, ones(1))


@triton.jit
def fill(first, second, SIZE: tl.constexpr = 16):
    tl.store(first, tl.load(second))


def test_cpu_tensor():
    fill[(1,)](ones(1), torch.ones(1))  # cpu_tensor


def test_tall_grid():
    fill[(1, 70_000)](ones(1), ones(1))  # tall_grid


def test_negative_grid():
    fill[(-1,)](ones(1), ones(1))  # negative_grid


def test_fractional_grid():
    fill[(3 / 2,)](ones(1), ones(1))  # fractional_grid


def test_threads():
    fill[(1,)](ones(1), ones(1), num_warps=64)  # threads


def test_cooperation():
    fill[(50_000,)](ones(1), ones(1), launch_cooperative_grid=True)  # cooperation


@triton.jit
def product(a, out, depth):
    tile = tl.arange(0, 64)[:, None] * 64 + tl.arange(0, 64)[None, :]
    total = tl.zeros((64, 64), tl.float32)
    for step in range(depth):
        total += tl.dot(tl.load(a + step * 4096 + tile), tl.load(a + step * 8192 + tile))
    tl.store(out + tile, total)


def test_shared_memory():
    a = ones(4, 64, 64, dtype=torch.half)
    product[(1,)](a, ones(64, 64), 2, num_stages=20)  # shared_memory


@triton.jit
def odd_range(out):
    tl.store(out + tl.arange(0, 3), 0.0)  # front_end


def test_front_end():
    odd_range[(1,)](ones(3))
