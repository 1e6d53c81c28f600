"""Launches that need no PyTorch, and so start quickly. The first argument chooses them."""

import ctypes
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
