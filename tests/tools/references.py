"""For each kernel of kernels.py: its grid, its arguments, and what NumPy says it leaves."""

import numpy as np

RANDOM = np.random.default_rng(1)
INTS = RANDOM.integers(-5000, 5000, 64, np.int32)
FLOATS = RANDOM.uniform(-1.5, 1.5, 64).astype(np.float32)


def rows(*parts):
    return np.concatenate([np.ravel(part) for part in parts])


def integers():
    a, b = INTS, RANDOM.integers(1, 20, 64, np.int32)
    unsigned = a.astype(np.uint32)
    want = rows(
        np.trunc(a / b).astype(np.int32) + np.fmod(a, b) * 1000,
        (a << b) ^ (a >> b) ^ (unsigned >> b.astype(np.uint32)).astype(np.int32),
        (unsigned.astype(np.uint64) ** 2 >> 32).astype(np.int32),
        (a.astype(np.int8) * 77).astype(np.int32) + a.astype(np.int16) * 999,
        ((a.astype(np.int64) << 33) >> 35).astype(np.int32) + abs(a),
    )
    return [1], [a, b, np.zeros_like(want)], {2: want}


def functions():
    a = FLOATS
    want = rows(
        np.exp(a) + np.log(a * a) + np.sqrt(abs(a)) + np.sin(a) + np.floor(a),
        np.tanh(a) + (a * a) ** a + np.log1p(a * a),
        a.clip(-0.5, 0.25) + np.trunc(a * 9) + a * a + a,
        np.hypot(a, a) + (abs(a.astype(np.float64)) * 12e38 > np.finfo(np.float32).max),
    )
    return [1], [a, np.zeros(256, np.float32)], {1: want}


def rounded(values, bits, smallest):
    step = 2.0 ** np.maximum(np.floor(np.log2(abs(values))) - bits, smallest)
    return np.round(values / step) * step


def narrow_floats():
    a = FLOATS
    want = rows(
        a.astype(np.float16) * a.astype(np.float16),
        (a.view(np.uint32) & 0xFFFF0000).view(np.float32),
        rounded(a, 2, -16),
        rounded(a * 1000, 3, -9).clip(-448, 448),
    )
    return [1], [a, np.zeros(256, np.float32)], {1: want}


def shapes():
    a, pairs = INTS.reshape(8, 8), INTS.reshape(32, 2)
    want = rows(
        a.T,
        pairs[:, ::-1],
        a.reshape(2, 4, 8).transpose(2, 0, 1),
        np.take_along_axis(a, a & 7, 0),
        (pairs * [1, 2]).sum(),
    )
    return [1], [a, np.zeros(257, np.int32)], {1: want}


def scans():
    a = INTS.reshape(8, 8)
    recurrence = a.copy()
    for column in range(1, 8):
        recurrence[:, column] += recurrence[:, column - 1] * (a[:, column] & 3)
    want = rows(a[::-1].cumsum(0)[::-1], recurrence, a.argmax(1) + 10 * a.min(0))
    return [1], [a, np.zeros(136, np.int32)], {1: want}


def control():
    steps = [23, 10, 111, 18, None, 18]  # Of the Collatz sequences from 25 to 30.
    want = rows(*(np.arange(4) * 3 + 5 + n if n else np.zeros(4, int) for n in steps))
    return [3, 2], [np.zeros(24, np.int32), 5], {0: want}


def atomics():
    bins = [INTS[n == INTS & 3] for n in range(4)]
    want = rows(
        [one.max() for one in bins], [np.bitwise_xor.reduce(one[one > 0]) for one in bins], [7, 0]
    )
    sums = np.array([one.sum() * 0.5 for one in bins])
    return [2], [INTS, np.zeros(10, np.int32), np.zeros(4, np.float32)], {1: want, 2: sums}


def block_pointers():
    a, want = FLOATS[:35].reshape(5, 7), np.zeros((7, 8), np.float32)
    want[1:6, :5] = a[:, 2:]
    return [1], [a, np.ones_like(want), 5, 7], {1: want}


def descriptor_matmul():
    a, b = (RANDOM.integers(-4, 5, shape).astype(np.float16) for shape in [(60, 80), (80, 64)])
    return [1], [a, b, np.zeros((60, 64), np.float32), 80], {2: a.astype(np.float32) @ b}


def dots():
    a = RANDOM.integers(-9, 9, (32, 32)).astype(np.float32)
    b = RANDOM.integers(-128, 128, (2, 32, 32), np.int8)
    counts = b.astype(np.int32) @ b
    return [1], [a, b, np.zeros_like(a), np.zeros_like(counts)], {2: a @ a, 3: counts}


REFERENCES = {
    function.__name__: function()
    for function in (
        integers,
        functions,
        narrow_floats,
        shapes,
        scans,
        control,
        atomics,
        block_pointers,
        descriptor_matmul,
        dots,
    )
}
