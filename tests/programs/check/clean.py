"""Launches as programs really make them, all of which are right."""

from collections import namedtuple

import pytest
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice
from triton.tools.tensor_descriptor import TensorDescriptor

torch.manual_seed(0)


@triton.jit
def scale(source, target, stride, count, factor, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(source + at * stride, at < count).to(tl.float32)
    tl.store(target + at, value * factor, at < count)


def test_a_view_with_an_offset_and_a_stride():
    whole, out = torch.randn(50, 3, device="cuda"), torch.zeros(60, device="cuda")
    scale[(2,)](whole[5:, 1], out[10:], 3, 45, 2.0, BLOCK=32)
    assert torch.equal(out[10:55], 2 * whole[5:, 1])
    assert not out[:10].any()
    assert not out[55:].any()


def test_a_view_may_reach_all_of_its_storage():
    whole, out = torch.arange(8.0, device="cuda"), torch.empty(8, device="cuda")
    scale[(1,)](whole[:2], out, 1, 8, 1.0, BLOCK=8)
    assert torch.equal(out, whole)


def test_one_tensor_passed_twice():
    x = torch.ones(100, device="cuda")
    scale[(4,)](x, x, 1, 100, float("-inf"), BLOCK=32)
    assert x.isneginf().all()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float8_e5m2])
def test_narrow_floats(dtype):
    x = torch.randn(64, device="cuda").to(dtype)
    out = torch.empty_like(x)
    scale[(1,)](x, out, 1, 64, 3.0, BLOCK=64)
    assert torch.equal(out.float(), (3 * x.float()).to(dtype).float())


def test_little_of_a_huge_buffer():
    huge = torch.empty(3 << 30, dtype=torch.int8, device="cuda")
    scale[(1,)](torch.ones(8, device="cuda"), huge[-8:], 1, 8, 5.0, BLOCK=8)
    assert huge[-8:].tolist() == [5] * 8


def test_an_empty_grid_and_an_empty_tensor():
    nothing = torch.empty(0, device="cuda")
    scale[(0,)](nothing, nothing, 1, 0, 1.0, BLOCK=8)
    scale[(1,)](nothing, nothing, 1, 0, 1.0, BLOCK=8)


@triton.jit
def gather_firsts(table, out):
    row = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
    tl.store(out + tl.program_id(0), tl.load(row))
    tl.store(row, 0.0)


def test_a_table_of_pointers():
    rows = [torch.full((3,), float(n), device="cuda") for n in (4, 5, 6)]
    table = torch.tensor([row[1:].data_ptr() for row in rows], device="cuda")
    out = torch.empty(3, device="cuda")
    gather_firsts[(3,)](table, out)
    assert out.tolist() == [4, 5, 6]
    assert rows[2].tolist() == [6, 0, 6]


Pair = namedtuple("Pair", "source factor")


@triton.jit
def add_pairs(pairs, out, unused):
    total = 0.0
    for index in tl.static_range(2):
        total += tl.load(pairs[index].source) * pairs[index].factor
    tl.store(out, total)


def test_tuples_with_arguments_that_are_specialized_away():
    x, out = torch.tensor([2.0, 3.0], device="cuda"), torch.empty(1, device="cuda")
    add_pairs[(1,)]((Pair(x, 1), Pair(x[1:], 10)), out, None)
    assert out.item() == 32


@triton.jit
def copy_tile(source, target):
    target.store([0, 0], source.load([8, 0]))


def test_host_descriptors_that_overhang_and_pad():
    x = torch.randn(12, 32, device="cuda")
    out = torch.zeros(8, 16, device="cuda")
    source = TensorDescriptor(x[:, 16:], [12, 16], [32, 1], [8, 16], "nan")
    copy_tile[(1,)](source, TensorDescriptor.from_tensor(out, [8, 16]))
    assert torch.equal(out[:4], x[8:, 16:])
    assert out[4:].isnan().all()


@triton.jit
def sum_by_the_last(parts, arrived, out, COUNT: tl.constexpr):
    tl.store(parts + tl.program_id(0), tl.program_id(0))
    if tl.atomic_add(arrived, 1) == COUNT - 1:
        tl.store(out, tl.sum(tl.load(parts + tl.arange(0, COUNT), cache_modifier=".cg")))


@triton.jit
def rotate_after_a_barrier(parts, arrived, out, COUNT: tl.constexpr):
    own = tl.program_id(0)
    tl.store(parts + own, own)
    tl.atomic_add(arrived, 1)
    while tl.atomic_add(arrived, 0) < COUNT:
        pass
    tl.atomic_add(out, tl.load(parts + (own + 1) % COUNT, cache_modifier=".cg"))


@pytest.mark.parametrize("kernel", [sum_by_the_last, rotate_after_a_barrier], ids=["last", "grid"])
def test_atomics_order_stores(kernel):
    parts, arrived, out = (torch.zeros(n, dtype=torch.int32, device="cuda") for n in (32, 1, 1))
    kernel[(32,)](parts, arrived, out, COUNT=32)
    assert out.item() == sum(range(32))


@triton.jit
def double_by_swapping(total, _lock):
    seen, is_done = tl.load(total), False
    while not is_done:
        before = tl.atomic_cas(total, seen, 2 * seen)
        is_done, seen = before == seen, before


@triton.jit
def double_under_a_plain_lock(total, lock):
    while tl.atomic_xchg(lock, 1) == 1:
        pass
    tl.store(total, 2 * tl.load(total, cache_modifier=".cg"))
    tl.debug_barrier()
    tl.store(lock, 0)


@pytest.mark.parametrize(
    "kernel", [double_by_swapping, double_under_a_plain_lock], ids=["swap", "lock"]
)
def test_unordered_accesses_that_are_right_in_any_order(kernel):
    total, lock = (torch.tensor([n], dtype=torch.int32, device="cuda") for n in (1, 0))
    kernel[(4,)](total, lock, num_warps=1)
    assert total.item() == 16


@triton.jit
def draw_tickets(counter, out):
    lanes = tl.arange(0, 64)
    tickets = tl.atomic_add(counter + 0 * lanes, 1)
    tl.store(out + tickets, tl.program_id(0) * 64 + lanes)


def test_an_order_that_the_gpu_chooses():
    counter, out = (torch.zeros(n, dtype=torch.int32, device="cuda") for n in (1, 192))
    draw_tickets[(3,)](counter, out)
    assert sorted(out.tolist()) == list(range(192))


@triton.jit
def hash_and_divide(keys, table, out, count):
    at = tl.arange(0, 8)
    key = tl.load(keys + at, at < count, other=0)
    found = tl.load(table + ((key * 1_103_515_245) & 15))
    tl.store(out + at, libdevice.tanh(found) + 100 // key, at < count)


def test_a_hash_that_wraps_and_a_division_in_lanes_that_are_off():
    keys = torch.tensor([7, 20, 33], dtype=torch.int32, device="cuda")
    table, out = torch.randn(16, device="cuda"), torch.empty(3, device="cuda")
    hash_and_divide[(1,)](keys, table, out, 3)
    torch.testing.assert_close(out, table[keys.long() * 1_103_515_245 & 15].tanh() + 100 // keys)


@triton.autotune([triton.Config({}, num_warps=warps) for warps in (64, 2)], key=[])
@triton.jit
def tuned(out):
    tl.store(out, 1.0)


def test_an_autotuner_may_try_what_does_not_fit():
    out = torch.zeros(1, device="cuda")
    tuned[(1,)](out)
    assert out.item() == 1


def test_a_test_may_expect_a_refusal():
    with pytest.raises(ValueError, match="cpu tensor"):
        scale[(1,)](torch.ones(8), torch.ones(8, device="cuda"), 1, 8, 1.0, BLOCK=8)
