"""Kernels for test_ops.py. Run by Triton's Python, it writes each one's IR into a folder."""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget

KERNELS = {}
POINTERS = {"e2m1": "*u8", "e4m3": "*fp8e4nv", "e5m2": "*fp8e5", "bf16": "*bf16", "fp16": "*fp16"}
describe = getattr(tl, "make_tensor_descriptor", None) or tl._experimental_make_tensor_descriptor


def kernel(signature, name=None, **constants):
    def register(function):
        KERNELS[name or function.__name__] = (triton.jit(function), signature.split(), constants)
        return function

    return register


@triton.jit
def tile(rows: tl.constexpr, columns: tl.constexpr):
    return tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]


def scaled(a, sa, b, sb, out, trips, A: tl.constexpr, B: tl.constexpr, FORM: tl.constexpr):
    """Sums `trips` products of 128 x 128 tiles. FORM says how operands and scales are stored."""
    PA: tl.constexpr = 2 if A == "e2m1" else 1
    PB: tl.constexpr = 2 if B == "e2m1" else 1
    S: tl.constexpr = 8 if FORM == "nvfp4" else 4
    total = tl.zeros((128, 128), tl.float32)
    for k in range(trips):
        pa, pb = a + k * (16384 // PA), b + k * (16384 // PB)
        if FORM == "mn":
            x, y = tl.load(pa + tile(128 // PA, 128)), tl.load(pb + tile(128, 128 // PB))
        else:
            x, y = tl.load(pa + tile(128, 128 // PA)), tl.load(pb + tile(128 // PB, 128))
        if FORM == "chunks":
            xs, ys = tl.load(sa + k * 512 + tile(1, 512)), tl.load(sb + k * 512 + tile(1, 512))
            xs = xs.reshape(1, 1, 32, 4, 4).trans(0, 3, 2, 1, 4).reshape(128, 4)
            ys = ys.reshape(1, 1, 32, 4, 4).trans(0, 3, 2, 1, 4).reshape(128, 4)
        else:
            xs, ys = (
                tl.load(sa + k * 128 * S + tile(128, S)),
                tl.load(sb + k * 128 * S + tile(128, S)),
            )
        if FORM == "left":
            total = tl.dot_scaled(x, xs, A, y, None, B, total)
        elif FORM == "right":
            total = tl.dot_scaled(x, None, A, y, ys, B, total)
        elif FORM == "mn":
            total = tl.dot_scaled(x, xs, A, y, ys, B, total, lhs_k_pack=False, rhs_k_pack=False)
        else:
            total = tl.dot_scaled(x, xs, A, y, ys, B, total)
    tl.store(out + tile(128, 128), total)


for name in [
    "e4m3-e5m2-both",
    "e2m1-e2m1-both",
    "e4m3-e2m1-both",
    "e2m1-bf16-left",
    "fp16-e4m3-right",
    "bf16-e2m1-right",
    "e2m1-e2m1-mn",
    "e2m1-e2m1-nvfp4",
    "e4m3-e4m3-chunks",
]:
    left, right, form = name.split("-")
    scale = "*fp8e4nv" if form == "nvfp4" else "*u8"
    types = f"{POINTERS[left]} {scale} {POINTERS[right]} {scale} *fp32 i32"
    kernel(types, name, A=left, B=right, FORM=form)(scaled)


@kernel("*fp8e4nv *u8 *u8 *u8 *fp32 i32")
def scaled_descriptors(a, sa, b, sb, out, trips):
    """Mixes fp8 and fp4, for which Blackwell pads the fp4 in shared memory."""
    xd = describe(a, [128, trips * 256], [trips * 256, 1], [128, 256])
    yd = describe(b, [128, trips * 128], [trips * 128, 1], [128, 128])
    xsd = describe(sa, [trips * 2, 2, 256], [512, 256, 1], [2, 2, 256])
    ysd = describe(sb, [trips * 2, 2, 256], [512, 256, 1], [2, 2, 256])
    total = tl.zeros((128, 128), tl.float32)
    for k in range(trips):
        xs = xsd.load([k * 2, 0, 0]).reshape(1, 2, 32, 4, 4).trans(0, 3, 2, 1, 4).reshape(128, 8)
        ys = ysd.load([k * 2, 0, 0]).reshape(1, 2, 32, 4, 4).trans(0, 3, 2, 1, 4).reshape(128, 8)
        x, y = xd.load([0, k * 256]), yd.load([0, k * 128])
        total = tl.dot_scaled(x, xs, "e4m3", y.T, ys, "e2m1", total)
    tl.store(out + tile(128, 128), total)


@triton.jit
def collatz(n, limit):
    steps = 0
    if n > limit:
        return -1, n
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return steps, limit


@triton.jit
def two_differences(a0, a1, b0, b1):
    return a0 - b0, a1 - b1, a0 * b0, a1 * b1


@kernel("*i32 *i32 *i32")
def mapped(x, y, out):
    i = tl.arange(0, 256)
    a, b = tl.load(x + i), tl.load(y + i)
    steps, other = tl.map_elementwise(collatz, a, b)
    difference, product = tl.map_elementwise(two_differences, a, b, pack=2)
    tl.store(out + i, steps)
    tl.store(out + 256 + i, other)
    tl.store(out + 512 + i, difference)
    tl.store(out + 768 + i, product)


@kernel("*fp32 *i32 *i32 *fp32")
def rows(x, sources, targets, out):
    i = tl.arange(0, 32)
    picked = describe(x, [40, 48], [48, 1], [1, 32]).gather(tl.load(sources + i), 32)
    describe(out, [40, 48], [48, 1], [1, 32]).scatter(picked + 1, tl.load(targets + i), 24)


@kernel("*fp16 *fp16 *fp32 i32")
def descriptors_in_a_loop(a, b, out, trips):
    """The pipeliner gives each stage its own copy of a descriptor that the loop makes."""
    total = tl.zeros((128, 128), tl.float32)
    for k in range(trips):
        x = describe(a + k * 8192, [128, 64], [64, 1], [128, 64]).load([0, 0])
        y = describe(b + k * 8192, [64, 128], [128, 1], [64, 128]).load([0, 0])
        total = tl.dot(x, y, total)
    # Blackwell loads each half of the accumulator from a slice of tensor memory.
    left, right = total.reshape(128, 2, 64).permute(0, 2, 1).split()
    tl.store(out + tile(128, 64), left)
    tl.store(out + 8192 + tile(128, 64), right)


@kernel("*fp16 *fp16 *fp16 i32", ORIGIN=False)
@kernel("*fp16 *fp16 *fp16 i32", "specialized_at_origin", ORIGIN=True)
def specialized(a, b, out, depth, ORIGIN: tl.constexpr):
    xd = describe(a, [128, depth], [depth, 1], [128, 64])
    yd = describe(b, [128, depth], [depth, 1], [128, 64])
    outd = describe(out, [128, 128], [128, 1], [128, 128])
    total = tl.zeros((128, 128), tl.float32)
    row, column = tl.program_id(0) * 128, tl.program_id(1) * 128
    if ORIGIN:
        row, column = 0, 0
    for k in tl.range(depth // 64, warp_specialize=True):
        total = tl.dot(xd.load([row, k * 64]), yd.load([column, k * 64]).T, total)
    outd.store([row, column], total.to(tl.float16))


@kernel("*u32 *fp32 *u32 *fp32")
def rewritten(x, y, high, thirds):
    """The passes turn these into ops that the front end does not write."""
    i = tl.arange(0, 64)
    a = tl.load(x + i).to(tl.uint64)
    tl.store(high + i, ((a * a) >> 32).to(tl.uint32))
    tl.store(thirds + i, tl.load(y + i) / 3)


def main():
    target = GPUTarget("cuda", 100, 32)
    backend = triton.compiler.make_backend(target)
    options = backend.parse_options({"sanitize_overflow": False})
    for name, (function, types, constants) in KERNELS.items():
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        aligned = {(i,): [["tt.divisibility", 16]] for i, one in enumerate(types) if one[0] == "*"}
        signature = dict(zip(function.arg_names, types + ["constexpr"] * len(constants)))
        source = triton.compiler.ASTSource(function, signature, constants, aligned)
        hooks = backend.get_codegen_implementation(options), backend.get_module_map()
        # Releases before 3.5 take no target.
        targets = [target] * ("target" in source.make_ir.__code__.co_varnames)
        try:
            module = source.make_ir(*targets, options, *hooks, context)
        except (triton.CompilationError, AttributeError) as error:
            print(name, repr(error.__cause__ or error)[-200:])
            continue
        Path(sys.argv[1], name + ".ttir").write_text(module.str())


if __name__ == "__main__":
    main()
