"""AMDGPU's intrinsics, as AMD's ISA guides describe them. No hardware has run these cases."""

import numpy as np

from .harness import (
    FORMATS,
    THREADS,
    TID,
    Case,
    assembly,
    bfloats,
    call,
    effect,
    encoded,
    from_lanes,
    integers,
    own_slot,
    reals,
    small,
    words,
)

LANE, WAVE = TID % 64, TID // 64
A, B, C = (integers("i4") for _ in "abc")
X, Y, Z = (reals() for _ in "xyz")
QUADS, PAIRS = integers("i4", 4), integers("i4", 2)
BYTES = integers("u1", 4, high=120)
MI300, MI350, RDNA3 = "hip:gfx942", "hip:gfx950", "hip:gfx1100"
BARRIER = "call void @llvm.amdgcn.s.barrier()\n"
CLAMP = "call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)"
# Only the first 100 threads are within it.
RESOURCE = "%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in0, i16 0, i64 {}, i32 0)\n"
PLACE = "ptr addrspace(8) %buffer, i32 %o0, i32 0, i32 0"
INSIDE = TID < 100


def amdgcn(name, *arguments, target=MI300, **more):
    return call("llvm.amdgcn." + name, *arguments, target=target, **more)


def lanes(source, values=A):
    return from_lanes(values, source % 64, 64)


def dpp(control, want, rows=15, banks=15, zeros=False):
    flags = [f"i32 {control}", f"i32 {rows}", f"i32 {banks}", f"i1 {str(zeros).lower()}"]
    return amdgcn("update.dpp.i32", B, A, *flags, want=want.astype("i4"))


def in_even_lanes(case):
    """Runs a case in divergent code. The odd lanes get -1."""
    case.body = (
        "%is_odd = trunc i32 %tid to i1\nbr i1 %is_odd, label %join, label %even\neven:\n"
        + case.body.replace("%r =", "%inner =")
        + "\nbr label %join\njoin:\n%r = phi i32 [ -1, %entry ], [ %inner, %even ]"
    )
    case.want = np.where(TID % 2, -1, case.want).astype("i4")
    return case


def swapped(size):
    is_odd = LANE & size != 0
    first, second = (
        np.where(is_odd, lanes(LANE ^ size, B), A),
        np.where(is_odd, B, lanes(LANE ^ size)),
    )
    want = np.stack([first, second], 1)
    return amdgcn(
        f"permlane{size}.swap",
        A,
        B,
        "i1 false",
        "i1 false",
        want=want,
        returns="{ i32, i32 }",
        target=MI350,
    )


def on_buffer(instruction, inputs, want):
    body = RESOURCE.format(400) + instruction + "\n%r = load i32, ptr addrspace(1) %p0"
    return Case(body, inputs, np.where(INSIDE, want, inputs[0]).astype("i4"), target=MI300)


def to_lds(copy, wait, want):
    body = (
        RESOURCE.format(1600)
        + own_slot(16)
        + f"{copy}\n{wait}\n%r = load <4 x i32>, ptr addrspace(3) %own"
    )
    return Case(body, [QUADS], want, target=MI350)


def transposed(bits, kind):
    elements = np.unpackbits(PAIRS.view("u1"), bitorder="little").reshape(-1, 64 // bits, 16, bits)
    want = (
        np.packbits(elements.transpose(0, 2, 1, 3), bitorder="little")
        .view(kind)
        .reshape(THREADS, -1)
    )
    case = amdgcn(
        f"ds.read.tr{bits}.b64.v{want.shape[1]}i{8 * want.itemsize}",
        "ptr addrspace(3) %own",
        want=want,
        target=MI350,
    )
    case.inputs = [PAIRS]
    return case.after(own_slot(8) + "store <2 x i32> %x0, ptr addrspace(3) %own")


def operand(matrix):
    """Lays out the blocks x M x K matrices of each wave, as AMD's calculator shows them."""
    waves, blocks, size, _ = matrix.shape
    groups = 64 // (blocks * size)
    return (
        matrix.reshape(waves, blocks, size, groups, -1)
        .transpose(0, 3, 1, 2, 4)
        .reshape(THREADS, -1)
    )


def result(matrix, height=4):
    waves, _, size, _ = matrix.shape
    if size == 4:
        return matrix.transpose(0, 1, 3, 2).reshape(THREADS, 4)
    pieces = matrix.reshape(waves, -1, 64 // size, height, size)
    return pieces.transpose(0, 2, 4, 1, 3).reshape(THREADS, -1)


def mfma(name, size, depth, formats, blocks=1, kind=None, target=MI300, broadcast=None):
    sums = name[:3]
    scale = 2 if sums == "i32" else 1
    a, b, c = (scale * small(2, blocks, size, other) for other in (depth, depth, size))
    stored = [encoded(operand(one), form) for one, form in zip((a, b), formats.split() * 2)]
    stored = [words(one, kind) if kind else one.squeeze() for one in stored]
    a = a if broadcast is None else a[:, np.arange(blocks) // 4 * 4 + broadcast]
    old, want = (
        result(one, 1 if sums == "f64" else 4).astype({"f32": "f4", "f64": "f8", "i32": "i4"}[sums])
        for one in (c, c + a @ b.transpose(0, 1, 3, 2))
    )
    modifiers = ["i32 0"] * 3 if broadcast is None else ["i32 2", f"i32 {broadcast}", "i32 0"]
    return amdgcn("mfma." + name, *stored, old, *modifiers, want=want, target=target)


def scaled_mfma(size):
    """Multiplies fp8 by fp4. The lanes hold each half of K of the fp8 in turn."""
    depth = 2048 // size
    a, b, c = (small(2, 1, size, other) for other in (depth, depth, size))
    exponents = integers("u1", 2, high=4).T.reshape(2, 2, 1, size, -1)
    left = np.hstack([encoded(operand(half), "e4m3") for half in np.split(a, 2, 3)])
    right = encoded(operand(b), "e2m1")
    x, y = (
        one * 2.0 ** (power.astype(int) - 2).repeat(32, 3) for one, power in zip((a, b), exponents)
    )
    scales = [operand(power)[:, 0].astype("i4") + 125 for power in exponents]
    return amdgcn(
        f"mfma.scale.f32.{size}x{size}x{depth}.f8f6f4.v8i32.v4i32",
        words(left),
        words(right[:, ::2] | right[:, 1::2] << 4),
        result(c).astype("f4"),
        *["i32 0", "i32 4", "i32 1", scales[0] << 8, "i32 0", scales[1]],
        want=result(c + x @ y.transpose(0, 1, 3, 2)).astype("f4"),
        target=MI350,
    )


def wmma(name):
    a, b, c = (2 * small(4, 16, 16) for _ in "abc")
    if name.startswith("i32"):
        b += 128
    left, right = (np.tile(one, (1, 2, 1)).reshape(THREADS, 16) for one in (a, b))
    old, want = (
        one.reshape(4, 8, 2, 16).transpose(0, 2, 3, 1).reshape(THREADS, 8)
        for one in (c, c + a @ b.transpose(0, 2, 1))
    )
    if name.startswith("i32"):
        left, right = words(left.astype("i1")), words(right.astype("u1"))
        arguments, want = (
            ["i1 true", left, "i1 false", right, old.astype("i4"), "i1 false"],
            want.astype("i4"),
        )
    elif name.startswith("f32"):
        arguments, want = (
            [left.astype("f2"), right.astype("f2"), old.astype("f4")],
            want.astype("f4"),
        )
    else:
        # The half of a register that `opsel` does not choose is undefined.
        old, want = (
            np.stack([old * 0 + other, one], 2).reshape(THREADS, 16).astype("f2")
            for one, other in [(old, 5), (want, np.nan)]
        )
        arguments = [left.astype("f2"), right.astype("f2"), old, "i1 true"]
    return amdgcn("wmma." + name, *arguments, want=want, target=RDNA3)


def packed(name, scale=1):
    return np.stack([encoded(X * 50 / scale, name), encoded(Y * 50 / scale, name)], 1)


def permuted_bytes(selectors):
    source = np.stack([B, A], 1).view("u1")
    table = np.hstack(
        [source, (source[:, 1::2] >> 7) * 255, source[:, :1] * 0, source[:, :1] | 255]
    )
    return words(np.take_along_axis(table, selectors.clip(0, 13), 1))


def toward_zero(values):
    return (values.view("u4") >> 13 << 13).view("f4").astype("f2")


def launch_field(pointer, offset, want):
    body = f"%launch = call ptr addrspace(4) @llvm.amdgcn.{pointer}.ptr()\n"
    body += f"%field = getelementptr i8, ptr addrspace(4) %launch, i32 {offset}\n%r = load i32, ptr addrspace(4) %field"
    return Case(body, [], TID * 0 + want, target=MI300, request={"grid": [1, 3, 1]})


SELECTORS = integers("u1", 4, high=15)
HALVES, OTHER_HALVES = small(THREADS, 2), small(THREADS, 2)
PUSHED = np.zeros(THREADS, "i4")
PUSHED[WAVE * 64 + B // 4 % 64] = A
MESSAGE = '@text = constant [7 x i8] c"is %u\\0A\\00"'
APPEND = "%with = call i64 @__ockl_printf_append_string_n(i64 %message, ptr @text, i64 7, i32 {})\n"

INTRINSICS = [
    amdgcn("workitem.id.x", want=TID),
    amdgcn("workgroup.id.y", want=TID * 0 + 2, request={"grid": [1, 3, 1]}),
    call(
        "__ockl_get_num_groups",
        "i32 1",
        want=np.full(THREADS, 3),
        target=MI300,
        request={"grid": [1, 3, 1]},
    ),
    launch_field("implicitarg", 4, 3),
    launch_field("dispatch", 12, THREADS),
    Case(
        own_slot(4)
        + "%other = xor i32 %tid, 64\n"
        + own_slot(4, "%theirs", index="%other")
        + f"store i32 %x0, ptr addrspace(3) %own\ncall void @llvm.amdgcn.sched.barrier(i32 0)\n{BARRIER}"
        + "%r = load i32, ptr addrspace(3) %theirs",
        [A],
        A[TID ^ 64],
        target=MI300,
    ),
    dpp(0xB1, lanes(LANE ^ 1)),
    dpp(0x103, np.where(LANE % 16 < 13, lanes(LANE + 3), B)),
    dpp(0x112, np.where(LANE % 16 < 2, 0, lanes(LANE - 2)), zeros=True),
    dpp(0x124, np.roll(A.reshape(-1, 16), 4, 1).ravel()),
    dpp(0x130, np.where(LANE < 63, lanes(LANE + 1), B)),
    dpp(0x13C, lanes(LANE - 1)),
    dpp(0x140, A.reshape(-1, 16)[:, ::-1].ravel()),
    dpp(0x141, np.where(LANE % 16 < 4, A.reshape(-1, 8)[:, ::-1].ravel(), B), banks=1),
    dpp(0x142, np.where(LANE & 16, lanes(LANE // 16 * 16 - 1), B), rows=10),
    dpp(0x143, np.where(LANE >= 32, lanes(31), B), rows=12),
    dpp(0x155, lanes(LANE // 16 * 16 + 5)),
    in_even_lanes(dpp(0xB1, B)),
    amdgcn("ds.swizzle", A, f"i32 {16 << 10 | 2 << 5 | 0x1E}", want=lanes((LANE & ~1 | 2) ^ 16)),
    amdgcn("ds.swizzle", A, f"i32 {0x801B}", want=lanes(LANE ^ 3)),
    amdgcn("ds.bpermute", B, A, want=lanes(B // 4)),
    in_even_lanes(amdgcn("ds.bpermute", B, A, want=np.where(B & 4, 0, lanes(B // 4)).astype("i4"))),
    amdgcn("ds.permute", B, A, want=PUSHED),
    amdgcn(
        "permlanex16.i32",
        *[B, A, f"i32 {0x76543201}", f"i32 {0xFEDCBA98 - 2**32}", "i1 true", "i1 false"],
        want=A[np.where(TID % 16 < 2, TID ^ 17, TID ^ 16)],
        target=RDNA3,
    ),
    swapped(16),
    swapped(32),
    amdgcn("readlane.f32", X, "i32 63", want=lanes(63, X)),
    amdgcn("readlane.i32", A, B % 64, want=lanes(lanes(0, B))),
    amdgcn("readfirstlane.i32", A, want=lanes(0)),
    amdgcn("ballot.i64", A > 0, want=np.packbits(A > 0, bitorder="little").view("i8")[WAVE]),
    amdgcn("mbcnt.lo", "i32 -1", "i32 2", want=LANE.clip(0, 32) + 2),
    amdgcn("mbcnt.hi", "i32 5", "i32 0", want=(LANE > 32).astype("i4") + (LANE > 34)),
    Case(
        RESOURCE.format(1600)
        + f"%r = call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32({PLACE})",
        [QUADS],
        QUADS * INSIDE[:, None],
        target=MI300,
    ),
    on_buffer(f"call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %x1, {PLACE})", [A, B], B),
    on_buffer(
        f"call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.umax.i32(i32 %x1, {PLACE})",
        [A, B],
        np.maximum(A.view("u4"), B.view("u4")),
    ),
    on_buffer(
        f"call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.smin.i32(i32 %x1, {PLACE})",
        [A, B],
        np.minimum(A, B),
    ),
    on_buffer(
        f"call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 5, i32 %x1, {PLACE})",
        [A, A | 1],
        np.where(A & 1, 5, A),
    ),
    Case(
        RESOURCE.format(400)
        + f"%r = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x1, {PLACE})",
        [A, B],
        A * INSIDE,
        target=MI300,
    ),
    to_lds(
        "call void @llvm.amdgcn.raw.ptr.buffer.load.async.lds(ptr addrspace(8) %buffer, ptr addrspace(3) %own, i32 16, i32 %o0, i32 0, i32 0, i32 0)",
        "call void @llvm.amdgcn.asyncmark()\ncall void @llvm.amdgcn.wait.asyncmark(i16 0)",
        QUADS * INSIDE[:, None],
    ),
    to_lds(
        "call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %p0, ptr addrspace(3) %own, i32 16, i32 0, i32 0)",
        "call void @llvm.amdgcn.s.waitcnt(i32 3952)",
        QUADS,
    ),
    transposed(16, "i2"),
    transposed(8, "i4"),
    transposed(4, "i4"),
    amdgcn("cvt.pkrtz", X, Y, want=np.stack([toward_zero(X), toward_zero(Y)], 1)),
    amdgcn(
        "cvt.pk.fp8.f32",
        X * 50,
        Y * 50,
        A,
        "i1 true",
        want=words(np.hstack([words(A, "u1")[:, :2], packed("e4m3fnuz")])),
    ).after(CLAMP),
    Case(
        CLAMP + "\n%r = fptrunc float %x0 to half",
        [np.where(A > 0, X * 1e5, np.inf).astype("f4")],
        np.where(A > 0, (X * 1e5).clip(-65504, 65504), np.inf).astype("f2"),
        target=MI350,
    ),
    # Without that bit of the MODE register, an overflow gives NaN.
    amdgcn(
        "cvt.pk.fp8.f32", "float 300.0", "float 1.0", "i32 0", "i1 false", want=TID * 0 + 0x4080
    ),
    amdgcn(
        "cvt.pk.f32.bf8",
        words(BYTES),
        "i1 true",
        want=FORMATS["e5m2fnuz"][BYTES[:, 2:]].astype("f4"),
    ),
    amdgcn(
        "cvt.pk.f32.fp8",
        words(BYTES),
        "i1 false",
        want=FORMATS["e4m3"][BYTES[:, :2]].astype("f4"),
        target=MI350,
    ),
    amdgcn(
        "cvt.scalef32.pk.bf8.f32",
        *[words(A, "i2"), X * 50, Y * 50, "float 5.0", "i1 false"],
        want=words(np.hstack([packed("e5m2", 4), words(A, "u1")[:, 2:]]), "i2"),
        target=MI350,
    ),
    amdgcn(
        "cvt.scalef32.pk.bf16.fp4",
        *[words(BYTES), "float 0.5", "i32 2"],
        want=bfloats(FORMATS["e2m1"][np.stack([BYTES[:, 2] & 15, BYTES[:, 2] >> 4], 1)] / 2),
        target=MI350,
    ),
    amdgcn(
        "fmed3.f32",
        np.where(A > 0, X, np.nan),
        Y,
        Z,
        want=np.where(A > 0, np.median([X, Y, Z], 0), np.minimum(Y, Z)),
    ),
    amdgcn("perm", A, B, words(SELECTORS), want=permuted_bytes(SELECTORS)),
    amdgcn(
        "fdot2",
        HALVES.astype("f2"),
        OTHER_HALVES.astype("f2"),
        "float 1.0",
        "i1 false",
        want=((HALVES * OTHER_HALVES).sum(1) + 1).astype("f4"),
    ),
    amdgcn(
        "fdot2.bf16.bf16",
        bfloats(HALVES),
        bfloats(OTHER_HALVES),
        "bfloat 1.0",
        want=bfloats((HALVES * OTHER_HALVES).sum(1) + 1),
        target=RDNA3,
    ),
    amdgcn(
        "sdot4",
        A,
        B,
        C,
        "i1 false",
        want=(words(A, "i1").astype("i4") * words(B, "i1")).sum(1, dtype="i4") + C,
    ),
    amdgcn("exp2.f32", X, want=np.exp2(X), tolerance=1e-6),
    amdgcn("exp2.f32", "float -130.0", want=X * 0),
    call("__ocml_tanh_f32", X, want=np.tanh(X), tolerance=1e-6, target=MI300),
    call("__ockl_popcount_u32", TID, want=np.bitwise_count(TID).astype("i4"), target=MI300),
    call("__ockl_mul_hi_i32", A, B, want=(A.astype("i8") * B >> 32).astype("i4"), target=MI300),
    mfma("f32.32x32x8f16", 32, 8, "f16"),
    mfma("f32.16x16x16bf16.1k", 16, 16, "bf16", kind="i2"),
    mfma("f32.16x16x32.f16", 16, 32, "f16", target=MI350),
    mfma("f32.32x32x2f32", 32, 2, "f32"),
    mfma("f32.16x16x8.xf32", 16, 8, "tf32"),
    mfma("f64.16x16x4f64", 16, 4, "f64"),
    mfma("i32.32x32x16.i8", 32, 16, "s8", kind="i8"),
    mfma("f32.16x16x32.fp8.bf8", 16, 32, "e4m3fnuz e5m2fnuz", kind="i8"),
    mfma("f32.32x32x16.bf8.fp8", 32, 16, "e5m2 e4m3", kind="i8", target=MI350),
    mfma("f32.32x32x4f16", 32, 4, "f16", blocks=2),
    mfma("f32.4x4x4f16", 4, 4, "f16", blocks=16, broadcast=3),
    scaled_mfma(16),
    scaled_mfma(32),
    wmma("f32.16x16x16.f16.v8f32.v16f16"),
    wmma("f16.16x16x16.f16.v16f16.v16f16"),
    wmma("i32.16x16x16.iu8.v8i32.v4i32"),
    Case(
        "%message = call i64 @__ockl_printf_begin(i64 0)\n"
        + APPEND.format(0)
        + "call i64 @__ockl_printf_append_args(i64 %with, i32 1, i64 %x0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i32 1)",
        [TID.astype("i8")],
        target=MI300,
        prints="is 126\nis 127\n",
        head=MESSAGE,
    ),
]

INSTRUCTIONS = [
    assembly(
        "s_setreg_imm32_b32 0x1801, 0xc \\0A v_cvt_f16_f32 $0, $1 \\0A s_waitcnt lgkmcnt(0)",
        X,
        want=toward_zero(X),
        target=MI300,
    ),
    assembly("v_cvt_f16_f32 $0, $1", X, want=X.astype("f2"), target=MI300),
    assembly("v_cvt_f32_i32 $0, $1", A, want=A.astype("f4"), target=MI300),
    assembly(
        "v_cvt_pk_bf8_f32 $0, $1, $2",
        X * 50,
        Y * 50,
        want=words(packed("e5m2fnuz"), "i2"),
        target=MI300,
    ),
    assembly(
        "v_cvt_pk_f32_fp8 $0, $1",
        words(BYTES),
        want=words(FORMATS["e4m3fnuz"][BYTES[:, :2]].astype("f4"), "i8"),
        target=MI300,
    ),
    Case(
        "%message = call i64 @__ockl_fprintf_stderr_begin()\n"
        + APPEND.format(1)
        + effect("s_trap 2"),
        [],
        target=MI300,
        stops="failed assertion",
        head=MESSAGE,
    ),
]

CASES = INTRINSICS + INSTRUCTIONS
