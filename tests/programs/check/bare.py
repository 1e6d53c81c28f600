"""Launches that need no PyTorch, and so start quickly. The first argument chooses them."""

import contextlib
import ctypes
import multiprocessing
import os
import sys
import threading

import triton
import triton.language as tl


class Buffer:
    dtype = tl.int32

    def __init__(self, *values):
        self.values = (ctypes.c_int32 * len(values))(*values)
        self.nbytes = ctypes.sizeof(self.values)

    def data_ptr(self):
        return ctypes.addressof(self.values)


@triton.jit
def add(total, amount):
    tl.store(total, tl.load(total) + amount)


@triton.jit
def look_up(index):
    tl.store(index, tl.load(index + tl.load(index)))


@triton.jit
def in_assembly(out):
    tl.store(out, tl.inline_asm_elementwise("mov.u32 $0, %laneid;", "=r", [], tl.int32, True, 1))


@triton.jit
def spin(lock):
    while tl.atomic_cas(lock, 0, 1) != 0:
        pass


@triton.jit
def count_on(total):
    while tl.load(total) >= 0:
        tl.store(total, (tl.load(total) + 1) % 100)


@triton.jit
def promises(values):
    tl.store(values + tl.multiple_of(tl.load(values), 16), 1)


@triton.jit
def odd_range(out):
    tl.store(out + tl.arange(0, 3), 0)


def false_hint():
    promises[(1,)](Buffer(1, 0))


def tall_grid():
    add[(1, 70_000)](Buffer(0), 2)


def in_a_thread_and_a_child():
    thread = threading.Thread(target=lambda: odd_range[(1,)](Buffer(0, 0, 0)))
    for other in (thread, multiprocessing.get_context("fork").Process(target=tall_grid)):
        other.start()
        other.join()


def caught_and_then_failed():
    for mistake in (tall_grid, lambda: odd_range[(1,)](Buffer(0, 0, 0))):
        with contextlib.suppress(Exception):
            mistake()
    sys.exit(1)


def interrupted():
    with contextlib.suppress(RuntimeError):
        out_of_bounds()
    print("waiting")
    endless()


def repeated():
    total = Buffer(0)
    for amount in (2, 2, 2, 3):
        add[(1,)](total, amount)
    assert total.values[0] == 9


def side_by_side():
    repeated()
    child = os.fork()
    threads = [threading.Thread(target=repeated) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)


def after_a_skipped_launch():
    index = Buffer(1000)
    in_assembly[(1,)](index)
    look_up[(1,)](index)


def out_of_bounds():
    look_up[(1,)](Buffer(1000))


def deadlock():
    spin[(1,)](Buffer(1))


def endless():
    count_on[(1,)](Buffer(0))


def wrong_logic():
    repeated()
    sys.exit(7)


globals()[sys.argv[1]]()
