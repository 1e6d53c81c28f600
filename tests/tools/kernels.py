"""Kernels for test_run.py. Run by Triton's Python, it writes each one's IR into a folder."""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.language.extra import libdevice

KERNELS = []


def kernel(signature):
    def register(function):
        KERNELS.append((triton.jit(function), signature.split()))

    return register


@triton.jit
def tile(rows: tl.constexpr, columns: tl.constexpr):
    return tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]


@kernel("*i32 *i32 *i32")
def integers(x, y, out):
    i = tl.arange(0, 64)
    a, b = tl.load(x + i), tl.load(y + i)
    ua, ub = a.to(tl.uint32), b.to(tl.uint32)
    tl.store(out + i, a // b + a % b * 1000)
    tl.store(out + 64 + i, (a << b) ^ (a >> b) ^ (ua >> ub).to(tl.int32))
    tl.store(out + 128 + i, tl.umulhi(ua, ua).to(tl.int32))
    tl.store(out + 192 + i, (a.to(tl.int8) * 77).to(tl.int32) + (a.to(tl.int16) * 999).to(tl.int32))
    tl.store(out + 256 + i, ((a.to(tl.int64) << 33) >> 35).to(tl.int32) + tl.abs(a))


@kernel("*fp32 *fp32")
def functions(x, out):
    i = tl.arange(0, 64)
    a = tl.load(x + i)
    tl.store(out + i, tl.exp(a) + tl.log(a * a) + tl.sqrt_rn(tl.abs(a)) + tl.sin(a) + tl.floor(a))
    tl.store(out + 64 + i, libdevice.tanh(a) + libdevice.pow(a * a, a) + libdevice.log1p(a * a))
    tl.store(out + 128 + i, tl.clamp(a, -0.5, 0.25) + (a * 9).to(tl.int32) + tl.fma(a, a, a))
    tl.store(out + 192 + i, libdevice.hypot(a, a) + libdevice.isinf(a * 3e38 * 4).to(tl.float32))


@kernel("*fp32 *fp32")
def narrow_floats(x, out):
    i = tl.arange(0, 64)
    a = tl.load(x + i)
    tl.store(out + i, (a.to(tl.float16) * a.to(tl.float16)).to(tl.float32))
    tl.store(out + 64 + i, a.to(tl.bfloat16, fp_downcast_rounding="rtz").to(tl.float32))
    tl.store(out + 128 + i, a.to(tl.float8e5).to(tl.float32))
    tl.store(out + 192 + i, (a * 1000).to(tl.float8e4nv).to(tl.float32))


@kernel("*i32 *i32")
def shapes(x, out):
    a = tl.load(x + tile(8, 8))
    tl.store(out + tile(8, 8), tl.trans(a))
    even, odd = tl.split(tl.reshape(a, (32, 2)))
    tl.store(out + 64 + tile(32, 2), tl.join(odd, even))
    tl.store(
        out + 128 + tile(8, 8), tl.reshape(tl.permute(tl.reshape(a, (2, 4, 8)), 2, 0, 1), 8, 8)
    )
    tl.store(out + 192 + tile(8, 8), tl.gather(a, a & 7, 0))
    tl.store(out + 256, tl.sum(tl.cat(even, odd * 2, can_reorder=True)))


@triton.jit
def compose(a, b, c, d):
    return a * c, b * c + d


@kernel("*i32 *i32")
def scans(x, out):
    a = tl.load(x + tile(8, 8))
    tl.store(out + tile(8, 8), tl.cumsum(a, 0, reverse=True))
    tl.store(out + 64 + tile(8, 8), tl.associative_scan((a & 3, a), 1, compose)[1])
    tl.store(out + 128 + tl.arange(0, 8), tl.argmax(a, 1) + 10 * tl.min(a, 0))


@triton.jit(noinline=True)
def steps_to_one(n):
    steps = 0
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        steps += 1
    return steps


@kernel("*i32 i32")
def control(out, n):
    p = tl.program_id(0) + tl.num_programs(0) * tl.program_id(1)
    if p == 4:
        return
    a, b = tl.arange(0, 4), tl.full((4,), 1, tl.int32)
    for _ in range(n):
        a, b = b, a
        b += a
    tl.store(out + 4 * p + tl.arange(0, 4), a + steps_to_one(p + 25))


@kernel("*i32 *i32 *fp32")
def atomics(x, out, sums):
    i = tl.arange(0, 32)
    a = tl.load(x + tl.program_id(0) * 32 + i)
    tl.atomic_max(out + (a & 3), a)
    tl.atomic_xor(out + 4 + (a & 3), a, mask=a > 0)
    tl.atomic_add(sums + (a & 3), a * 0.5)
    tl.atomic_cas(out + 8 + tl.program_id(0), tl.program_id(0), 7)


@kernel("*fp32 *fp32 i32 i32")
def block_pointers(x, out, rows, columns):
    block = tl.make_block_ptr(x, (rows, columns), (columns, 1), (-1, 0), (8, 8), (1, 0))
    moved = tl.load(tl.advance(block, (0, 2)), boundary_check=(0, 1), padding_option="zero")
    tl.store(
        tl.make_block_ptr(out, (7, 8), (8, 1), (0, 0), (8, 8), (1, 0)), moved, boundary_check=(0,)
    )


@kernel("*fp16 *fp16 *fp32 i32")
def descriptor_matmul(x, y, out, depth):
    left = tl.make_tensor_descriptor(x, (60, depth), (depth, 1), (64, 32))
    right = tl.make_tensor_descriptor(y, (depth, 64), (64, 1), (32, 64))
    total = tl.zeros((64, 64), tl.float32)
    for k in range(0, depth, 32):
        total = tl.dot(left.load([0, k]), right.load([k, 0]), total)
    tl.make_tensor_descriptor(out, (60, 64), (64, 1), (64, 64)).store([0, 0], total)


@kernel("*fp32 *i8 *fp32 *i32")
def dots(x, y, out, counts):
    a = tl.load(x + tile(32, 32))
    tl.store(out + tile(32, 32), tl.dot(a, a))
    b = tl.reshape(tl.load(y + tile(64, 32)), (2, 32, 32))
    tl.store(counts + tile(64, 32), tl.reshape(tl.dot(b, b), (64, 32)))


def main():
    target = GPUTarget("cuda", 90, 32)
    backend = triton.compiler.make_backend(target)
    options = backend.parse_options({"sanitize_overflow": False})
    for function, types in KERNELS:
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        aligned = {(i,): [["tt.divisibility", 16]] for i, one in enumerate(types) if one[0] == "*"}
        source = triton.compiler.ASTSource(
            function, dict(zip(function.arg_names, types)), {}, aligned
        )
        hooks = backend.get_codegen_implementation(options), backend.get_module_map()
        try:
            module = source.make_ir(target, options, *hooks, context)
        except triton.CompilationError as error:
            print(function.__name__, error.__cause__ or error)
            continue
        Path(sys.argv[1], function.__name__ + ".ttir").write_text(module.str())


if __name__ == "__main__":
    main()
