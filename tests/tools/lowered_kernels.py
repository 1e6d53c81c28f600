"""Kernels that reach each part of Triton's lowering to LLVM.

Run by Triton's Python, it writes the IR of each that this release takes into a folder. The name of
a file starts with the kernel's family. Its first line has the compile options that it needs.
"""

import itertools
import re
import sys
from pathlib import Path

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.language.extra import libdevice

KERNELS = {}
describe = getattr(tl, "make_tensor_descriptor", None) or tl._experimental_make_tensor_descriptor


def add(function, signature, options="", **constants):
    words = [function.fn.__name__, *signature.replace("*", "").split(), *constants.values()]
    name = "-".join(map(str, words)) + "".join("-" + one for one in options.split())
    KERNELS[re.sub(r"[^\w-]", "", name)] = (function, signature.split(), constants, options)


@triton.jit
def tile(rows: tl.constexpr, columns: tl.constexpr):
    return tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]


@triton.jit
def convert(x, out, ROUNDING: tl.constexpr):
    i = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    if ROUNDING == "none":
        tl.store(out + i, tl.load(x + i).to(out.dtype.element_ty))
    else:
        tl.store(out + i, tl.load(x + i).to(out.dtype.element_ty, fp_downcast_rounding=ROUNDING))


@triton.jit
def matmul(a, b, out, FORM: tl.constexpr, M: tl.constexpr, N: tl.constexpr, K: tl.constexpr):
    """Sums three products, so that the loads are pipelined."""
    total = tl.zeros((M, N), out.dtype.element_ty)
    for k in range(3):
        x = (
            tl.load(a + k * M * K + tile(K, M)).T
            if FORM == "tn"
            else tl.load(a + k * M * K + tile(M, K))
        )
        y = (
            tl.load(b + k * N * K + tile(N, K)).T
            if FORM == "nt"
            else tl.load(b + k * N * K + tile(K, N))
        )
        if FORM == "registers":
            x = x + x
        if FORM == "ieee" or FORM == "tf32x3":
            total = tl.dot(x, y, total, input_precision=FORM)
        else:
            total = tl.dot(x, y, total, out_dtype=out.dtype.element_ty)
    tl.store(out + tile(M, N), total)


@triton.jit
def masked_matmul(a, b, out, depth):
    total = tl.zeros((64, 64), tl.float32)
    rows, ks = tl.arange(0, 64), tl.arange(0, 32)
    for k in range(0, depth, 32):
        x = tl.load(a + rows[:, None] * depth + k + ks[None, :], k + ks[None, :] < depth, 0)
        y = tl.load(b + k * 64 + tile(32, 64), k + ks[:, None] < depth, 0)
        total = tl.dot(x, y, total)
    tl.store(out + tile(64, 64), total.to(tl.float16))


@triton.jit
def reduce(x, out, OP: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    a = tl.load(x + tile(ROWS, COLUMNS))
    for axis in tl.static_range(2):
        if OP == "sum":
            result = tl.sum(a, axis)
        elif OP == "max":
            result = tl.max(a, axis)
        elif OP == "min":
            result = tl.min(a, axis)
        elif OP == "xor":
            result = tl.xor_sum(a, axis)
        else:
            result = tl.argmax(a, axis)
        tl.store(out + axis * COLUMNS + tl.arange(0, result.shape[0]), result)


@triton.jit
def merge_moments(mean, squares, count, other_mean, other_squares, other_count):
    total, step = count + other_count, other_mean - mean
    share = other_count / total
    return mean + step * share, squares + other_squares + step * step * count * share, total


@triton.jit
def moments(x, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    """Welford's combiner rounds differently in each lane that holds a copy of its result."""
    a = tl.load(x + tile(ROWS, COLUMNS))
    mean, squares, _ = tl.reduce((a, a * 0, a * 0 + 1), 1, merge_moments)
    tl.store(out + tl.arange(0, ROWS), mean + squares)


@triton.jit
def scan(x, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tile(ROWS, COLUMNS)
    a = tl.load(x + i)
    tl.store(out + i, tl.cumsum(a, 0) + tl.cumsum(a, 1, reverse=True))


@triton.jit
def transpose(x, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    for k in range(2):
        start = k * ROWS * COLUMNS
        tl.store(out + start + tile(COLUMNS, ROWS), tl.load(x + start + tile(ROWS, COLUMNS)).T)


@triton.jit
def gather(x, indices, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    i = tile(ROWS, COLUMNS)
    a, at = tl.load(x + i), tl.load(indices + i) * 5 + i
    tl.store(out + i, tl.gather(a, at % ROWS, 0) + tl.gather(a, at % COLUMNS, 1))


@triton.jit
def histogram(x, out, SIZE: tl.constexpr, BINS: tl.constexpr):
    i = tl.arange(0, SIZE)
    tl.store(out + tl.arange(0, BINS), tl.histogram((tl.load(x + i) * i) % BINS, BINS))


@triton.jit
def sort(x, out, SIZE: tl.constexpr):
    i = tl.arange(0, SIZE)
    tl.store(out + i, tl.sort(tl.load(x + i)))


@triton.jit
def atomic(x, cells, old, OP: tl.constexpr, SIZE: tl.constexpr):
    i = tl.arange(0, SIZE)
    a = tl.load(x + i)
    if OP == "scatter":
        tl.atomic_add(cells + i * 7 % 5, a, i % 9 != 3, sem="relaxed")
    elif OP == "scalar":
        tl.store(old + i, tl.atomic_add(cells, tl.load(x)) + a)
    elif OP == "add":
        tl.store(old + i, tl.atomic_add(cells + i, a))
    elif OP == "max":
        tl.store(old + i, tl.atomic_max(cells + i, a) + tl.atomic_min(cells + SIZE + i, a))
    elif OP == "bits":
        tl.atomic_and(cells + i, a)
        tl.atomic_or(cells + SIZE + i, a, scope="sys")
        tl.atomic_xor(cells + 2 * SIZE + i, a, sem="release", scope="cta")
    elif OP == "exchange":
        tl.store(old + i, tl.atomic_xchg(cells + i, a))
    else:
        tl.store(old + i, tl.atomic_cas(cells + i, a, a + a))


@triton.jit
def lock(x, locks, out):
    i = tl.arange(0, 128)
    while tl.atomic_cas(locks, 0, 1) != 0:
        pass
    tl.store(out + i, tl.load(out + i) + tl.load(x + tl.program_id(0) * 128 + i))
    tl.debug_barrier()
    tl.atomic_xchg(locks, 0)


@triton.jit
def grid_barrier(arrivals, parts, out):
    own = tl.program_id(0)
    tl.store(parts + own, own + 1)
    tl.atomic_add(arrivals, 1)
    while tl.atomic_add(arrivals, 0) < tl.num_programs(0):
        pass
    tl.store(out + own, tl.sum(tl.load(parts + tl.arange(0, 8))))


@triton.jit
def arithmetic(x, y, out):
    i = tl.arange(0, 512)
    a, b = tl.load(x + i, cache_modifier=".cg"), tl.load(y + i, eviction_policy="evict_last")
    tl.store(out + i, a * b + a - tl.abs(b), cache_modifier=".cs")
    tl.store(out + 512 + i, tl.where(a < b, tl.maximum(a, b), -tl.minimum(a, b)))
    if a.dtype.is_floating():
        tl.store(out + 1024 + i, tl.clamp(a, -0.5, 0.5) + tl.clamp(b, 0.25, 1) + tl.fma(a, b, a))
        tl.store(out + 1536 + i, tl.maximum(a, b, tl.PropagateNan.ALL) / (b * b + 1) + a % 0.75)
    else:
        tl.store(out + 1024 + i, a // (b | 1) + a % (b | 1) + (a << (b & 3)) + (a >> (b & 3)))


@triton.jit
def functions(x, out):
    i = tl.arange(0, 256)
    a = tl.load(x + i)
    size = tl.abs(a) + 0.5
    tl.store(out + i, tl.exp(a) + tl.exp2(a) + tl.log(size) + tl.log2(size) + tl.erf(a))
    tl.store(out + 256 + i, tl.sqrt(size) + tl.rsqrt(size) + tl.sin(a) + tl.cos(a) + tl.sigmoid(a))
    tl.store(out + 512 + i, tl.floor(a) + tl.ceil(a) + libdevice.tanh(a) + libdevice.pow(size, a))
    if a.dtype == tl.float32:
        tl.store(out + 768 + i, tl.sqrt_rn(size) + tl.div_rn(a, size) + tl.fdiv(a, size))


@triton.jit
def random(out, wide, seed):
    i = tl.arange(0, 256)
    tl.store(out + i, tl.rand(seed, i) + tl.randn(seed, i))
    a = tl.randint(seed, i).to(tl.uint64) * 0x9E3779B97F4A7C15
    tl.store(wide + i, tl.umulhi(a, a))


@triton.jit
def talk(x, limit):
    a = tl.load(x + tl.arange(0, 2))
    tl.device_print("values", a)
    tl.device_assert(a < limit + 9, "a is small")


@triton.jit(noinline=True)
def row_sum(x, out):
    tl.store(out, tl.sum(tl.load(x + tl.arange(0, 512))))


@triton.jit
def calls(x, out):
    for k in range(2):
        row_sum(x + k * 512, out + k)
        tl.debug_barrier()


@triton.jit
def scaled(a, sa, b, sb, out, A: tl.constexpr, B: tl.constexpr, M: tl.constexpr):
    PA: tl.constexpr = 2 if A == "e2m1" else 1
    PB: tl.constexpr = 2 if B == "e2m1" else 1
    x, y = tl.load(a + tile(M, 128 // PA)), tl.load(b + tile(128 // PB, M))
    xs, ys = tl.load(sa + tile(M, 4)) + 122, None
    if B != "bf16" and B != "fp16":
        ys = tl.load(sb + tile(M, 4)) + 122
    tl.store(out + tile(M, M), tl.dot_scaled(x, xs, A, y, ys, B))


@triton.jit
def described(a, b, out, FORM: tl.constexpr, K: tl.constexpr):
    """Multiplies through descriptors. The last rows and the last step reach outside them."""
    left = describe(a, [120, 5 * K - 16], [5 * K, 1], [128, K])
    right = describe(b, [128, 5 * K - 16], [5 * K, 1], [128, K])
    total = tl.zeros((128, 128), tl.float32)
    row, column = tl.program_id(1) * 128, tl.program_id(2) * 128
    if FORM == "specialized":
        for k in tl.range(0, 5 * K, K, warp_specialize=True):
            total = tl.dot(left.load([row, k]), right.load([column, k]).T, total)
    else:
        for k in range(0, 5 * K, K):
            total = tl.dot(left.load([row, k]), right.load([column, k]).T, total)
    result = describe(out, [120, 128], [128, 1], [128, 128])
    if FORM == "add":
        result.atomic_add([row, column], total.to(out.dtype.element_ty))
    else:
        result.store([row, column], total.to(out.dtype.element_ty))


@triton.jit
def host_described(source, target):
    target.store([0, 0], source.load([0, 0]) + source.load([16, 32]))


def add_all():
    narrow = ["fp8e4nv", "fp8e5", "fp8e4b8", "fp8e5b16"]
    for wide, small in itertools.product(["fp32", "fp16", "bf16"], narrow):
        add(convert, f"*{wide} *{small}", ROUNDING="rtne")
        add(convert, f"*{small} *{wide}", ROUNDING="none")
    for pair in ["fp32 fp16", "fp32 bf16", "fp32 fp8e5", "fp16 fp8e5"]:
        add(convert, "*{} *{}".format(*pair.split()), ROUNDING="rtz")
    for one, other in itertools.permutations(
        ["fp64", "fp32", "fp16", "bf16", "i8", "u32", "i64"], 2
    ):
        add(convert, f"*{one} *{other}", ROUNDING="none")

    products = "fp16:fp32 fp16:fp16 bf16:fp32 fp32:fp32 fp64:fp64 i8:i32"
    for pair in products.split() + [f"{one}:fp32" for one in narrow]:
        operand, result = pair.split(":")
        for form, m, n, k in [("nn", 64, 64, 64), ("nt", 16, 16, 32), ("tn", 128, 32, 32)]:
            add(matmul, f"*{operand} *{operand} *{result}", FORM=form, M=m, N=n, K=k)
    for form, operand in [("ieee", "fp32"), ("tf32x3", "fp32"), ("registers", "fp16")]:
        add(matmul, f"*{operand} *{operand} *fp32", FORM=form, M=64, N=32, K=16)
    add(matmul, "*fp8e4nv *fp8e5 *fp32", FORM="nt", M=64, N=16, K=128)
    add(matmul, "*fp16 *fp16 *fp32", "num_warps=8", FORM="nt", M=256, N=256, K=64)
    # On AMD, these sizes get the ping-pong schedules.
    for m, n in [(256, 128), (256, 256)]:
        add(matmul, "*fp16 *fp16 *fp32", "num_warps=8", FORM="nn", M=m, N=n, K=64)
    add(matmul, "*fp16 *fp16 *fp32", FORM="nn", M=4, N=64, K=64)
    add(matmul, "*i8 *i8 *i32", FORM="nn", M=8, N=8, K=32)
    add(masked_matmul, "*fp16 *fp16 *fp16 i32")

    for kind in ["fp32", "fp16", "bf16", "fp64", "i8", "i32", "u32", "i64"]:
        for op in ["sum", "max", "min", "argmax"] + ["xor"] * (kind[0] in "iu"):
            add(reduce, f"*{kind} *{kind}", OP=op, ROWS=8, COLUMNS=256)
        add(reduce, f"*{kind} *{kind}", OP="sum", ROWS=64, COLUMNS=4)
        add(scan, f"*{kind} *{kind}", ROWS=16, COLUMNS=128)
        add(transpose, f"*{kind} *{kind}", ROWS=64, COLUMNS=32)
        add(transpose, f"*{kind} *{kind}", "num_warps=1", ROWS=8, COLUMNS=16)
        add(arithmetic, f"*{kind} *{kind} *{kind}")
    for kind in ["fp32", "fp16", "i64"]:
        add(gather, f"*{kind} *i32 *{kind}", ROWS=16, COLUMNS=64)
        add(sort, f"*{kind} *{kind}", SIZE=512)
    for size, bins in [(512, 32), (2048, 256), (128, 4)]:
        add(histogram, "*i32 *i32", SIZE=size, BINS=bins)
    for ops, kinds in [
        ("scatter scalar add", "fp32 fp16 bf16 fp64 i32 i64"),
        ("max", "fp32 i32 u32 i64"),
        ("bits exchange cas", "i32 i64"),
        ("cas exchange", "fp32"),
    ]:
        for op, kind in itertools.product(ops.split(), kinds.split()):
            add(atomic, f"*{kind} *{kind} *{kind}", OP=op, SIZE=512)
    add(atomic, "*i32 *i32 *i32", OP="add", SIZE=16)
    for rows, columns in [(4, 512), (64, 16), (16, 128)]:
        add(moments, "*fp32 *fp32", ROWS=rows, COLUMNS=columns)
    add(grid_barrier, "*i32 *i32 *i32")
    add(lock, "*i32 *i32 *i32")
    add(functions, "*fp32 *fp32")
    add(functions, "*fp64 *fp64")
    add(random, "*fp32 *u64 i32")
    add(talk, "*i32 i32")
    add(talk, "*fp32 i32")
    add(calls, "*i32 *i32")

    types = {"e2m1": "*u8", "e4m3": "*fp8e4nv", "e5m2": "*fp8e5", "bf16": "*bf16", "fp16": "*fp16"}
    for pair in ["e2m1 e2m1", "e4m3 e5m2", "e4m3 e2m1", "e2m1 bf16", "e2m1 fp16", "e5m2 bf16"]:
        left, right = pair.split()
        for m in (16, 64):
            add(scaled, f"{types[left]} *u8 {types[right]} *u8 *fp32", A=left, B=right, M=m)
    for form, k in [("plain", 16), ("plain", 32), ("add", 64), ("specialized", 64)]:
        add(described, "*fp16 *fp16 *fp16", FORM=form, K=k)
    add(described, "*fp32 *fp32 *fp32", FORM="add", K=32)
    add(host_described, "tensordesc<fp32[16,64]> tensordesc<fp32[16,64]>")


def front_end(function, signature, constants, target):
    """Returns the kernel's TTIR, with every pointer aligned, and small enough for buffer ops."""
    backend = triton.compiler.make_backend(target)
    options = backend.parse_options({"debug": True, "sanitize_overflow": False})
    types = dict(zip(function.arg_names, signature + ["constexpr"] * len(constants), strict=True))
    promises = [["tt.divisibility", 16]] + [["tt.pointer_range", 32]] * ("buffers" in sys.argv)
    attributes = {(index,): promises for index, kind in enumerate(signature) if kind[0] == "*"}
    source = triton.compiler.ASTSource(function, types, constants, attributes)
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)
    parts = [
        options,
        backend.get_codegen_implementation(options),
        backend.get_module_map(),
        context,
    ]
    takes_target = "target" in source.make_ir.__code__.co_varnames
    return str(source.make_ir(*[target] * takes_target, *parts))


def main():
    folder, (vendor, arch) = Path(sys.argv[1]), sys.argv[2].split(":")
    width = 64 if arch.startswith("gfx9") else 32
    target = GPUTarget(vendor, int(arch) if vendor == "cuda" else arch, width)
    add_all()
    for name, (function, signature, constants, options) in KERNELS.items():
        try:
            text = front_end(function, signature, constants, target)
        except Exception as error:  # noqa: BLE001
            # Not every release and target has every type and function.
            print(f"{name}: {str(error).splitlines()[-1]}")
            continue
        (folder / f"{name}.ttir").write_text(f"// {options}\n{text}")


if __name__ == "__main__":
    main()
