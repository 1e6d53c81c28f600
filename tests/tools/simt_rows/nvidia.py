"""NVVM's intrinsics and PTX, as the PTX ISA's manual describes them. on_gpu.py runs them too."""

import numpy as np

from .harness import (
    FORMATS,
    SMEM,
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
    struct_of,
    type_of,
    words,
)

LANE, WARP = TID % 32, TID // 32
A, B, C = (integers("i4") for _ in "abc")
UA, UB = A.view("u4"), B.view("u4")
WIDE = UA.astype("u8") << 32 | UB
X, Y, Z = (reals() for _ in "xyz")
D = reals("f8")
SIZE = np.abs(X) + 0.5
SUBNORMAL = SIZE * np.float32(1e-40)
TIES = ((TID - 64) / 2).astype("f4")
HALVES, OTHER_HALVES = reals("f2", 2), reals("f2", 2)
QUADS = integers("i4", 4)
BY_WARP = A.reshape(-1, 32)
BARRIER = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)\n"
BASE = f"%base = ptrtoint {SMEM} to i32\n%first = icmp eq i32 %tid, 0\n"


def nvvm(name, *arguments, **more):
    return call("llvm.nvvm." + name, *arguments, **more)


def toward(direction, exact):
    """Rounds doubles to f32 in the direction of `direction`."""
    near = exact.astype("f4")
    overshoots = (
        (np.abs(near) > np.abs(exact)) if direction == 0 else (near - exact) * direction < 0
    )
    return np.where(overshoots, np.nextafter(near, np.float32(direction * 1e30)), near)


def permuted(selectors):
    source = np.stack([A, B], 1).view("u1")
    digits = selectors[:, None] >> 4 * np.arange(4) & 15
    chosen = np.take_along_axis(source, digits & 7, 1)
    return words(np.where(digits & 8, (chosen >> 7) * 255, chosen).astype("u1"))


def exchange(barrier):
    """Each thread gets the value of one in the next warp, through shared memory."""
    body = own_slot(4) + "%other = xor i32 %tid, 32\n" + own_slot(4, "%theirs", index="%other")
    body += f"store i32 %x0, ptr addrspace(3) %own\n{barrier}\n"
    return Case(body + "%r = load i32, ptr addrspace(3) %theirs", [A], A[TID ^ 32])


def matrices(count, transposes):
    """Returns what each lane holds of the matrices whose rows are the threads' QUADS."""
    tiles = QUADS.view("u2").reshape(-1, 4, 8, 8)[:, :count]
    tiles = tiles.transpose(0, 1, 3, 2) if transposes else tiles
    return words(tiles.reshape(-1, count, 32, 2).transpose(0, 2, 1, 3))


STAGED = own_slot(16) + "store <4 x i32> %x0, ptr addrspace(3) %own\n" + BARRIER
READ_BACK = BARRIER + "%r = load <4 x i32>, ptr addrspace(3) %own"
HELD = "".join(f"%v{i} = extractelement <4 x i32> %x0, i32 {i}\n" for i in range(4))
LISTED = ", ".join(f"i32 %v{i}" for i in range(4))


def loaded_matrices(case):
    case.inputs = [QUADS]
    return case.after(STAGED)


def copied(commit, wait, text="cp.async.cg.shared.global [$0], [$1], 16, 8;", words_read=2):
    """Some of each thread's four words are copied, and the rest become zeros."""
    copy = effect(text, "r,l", "i32 %own.number, ptr addrspace(1) %p0")
    body = f"{own_slot(16)}{copy}\n{commit}\n{wait}\n%r = load <4 x i32>, ptr addrspace(3) %own"
    return Case(body, [QUADS], QUADS * (np.arange(4) < words_read))


def copied_with_policy(sizes, words_read):
    text = "{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0; "
    text += f"cp.async.cg.shared.global.L2::cache_hint [$0], [$1], {sizes}, policy; }}"
    return copied(
        effect("cp.async.commit_group;"), effect("cp.async.wait_group 0;"), text, words_read
    )


def wait_for(address):
    loop = "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [$0], 0; @!done bra.uni again; }"
    return effect(loop, "r", f"i32 {address}") + "\n"


def with_barrier(arrivals, body, inputs, want):
    """Sets up an mbarrier at `%mbar`, behind the memory that the case uses."""
    setup = BASE + "%mbar = add i32 %base, 16384\n"
    setup += effect(
        f"@$1 mbarrier.init.shared::cta.b64 [$0], {arrivals};", "r,b", "i32 %mbar, i1 %first"
    )
    ending = effect("@$1 mbarrier.inval.shared::cta.b64 [$0];", "r,b", "i32 %mbar, i1 %first")
    return Case(f"{setup}\n{BARRIER}{body}\n{BARRIER}{ending}", inputs, want)


def registers(start, count):
    return "{" + ", ".join(f"${start + i}" for i in range(count)) + "}"


def columns(array):
    return list(array.reshape(THREADS, -1).T.copy())


def as_registers(values, name):
    array = encoded(values, name)
    return columns(array if name == "f64" else words(array))


def fragment_of_a(a, size):
    """The manual's figures, for elements of `size` bytes. `a` has a matrix for each warp."""
    run, (rows, depth) = max(4 // size, 1), a.shape[1:]
    tiles = a.reshape(-1, rows // 8, 8, depth // (4 * run), 4, run)
    return tiles.transpose(0, 2, 4, 3, 1, 5).reshape(THREADS, -1)


def fragment_of_c(c):
    tiles = c.reshape(len(c), -1, 8, c.shape[2] // 8, 4, 2)
    return tiles.transpose(0, 2, 4, 3, 1, 5).reshape(THREADS, -1)


def sums(values, name):
    if name == "s32":
        return values.astype("i4")
    return words(values.astype("f2")) if name == "f16" else encoded(values, name)


def mma(m, k, result, left, right=None, saturates=""):
    right = right or left
    scale = 2 if result == "s32" else 1
    a, b, c = (scale * small(4, *shape) for shape in [(m, k), (k, 8), (m, 8)])
    total = a @ b + c
    if saturates:
        # Products of one sign give the same sum in whichever order the hardware adds them.
        a, b, c = abs(a), abs(b), c + 2**31 - 150
        total = np.minimum(a @ b + c, 2**31 - 1)
    size = encoded(a, left).itemsize
    parts = [
        as_registers(fragment_of_a(a, size), left),
        as_registers(fragment_of_a(b.transpose(0, 2, 1), size), right),
        columns(sums(fragment_of_c(c), result)),
    ]
    counts = [len(parts[2]), *map(len, parts)]
    lists = ", ".join(registers(sum(counts[:i]), count) for i, count in enumerate(counts))
    text = (
        f"mma.sync.aligned.m{m}n8k{k}.row.col{saturates}.{result}.{left}.{right}.{result} {lists};"
    )
    return assembly(text, *parts[0], *parts[1], *parts[2], want=sums(fragment_of_c(total), result))


def swizzled(image, span):
    """Returns bytes as they lie in shared memory under a swizzle of `span` bytes."""
    addresses = np.arange(len(image))
    return image[addresses ^ (addresses >> 7) % (span // 16) << 4]


def shared_operand(matrix, name, span, is_k_major):
    """Returns the image of an MN x K matrix in a canonical layout, and its descriptor's fields."""
    stored = encoded(matrix if is_k_major else matrix.T, name)
    rows = np.ascontiguousarray(stored).view("u1").reshape(len(stored), -1)
    rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % span)])
    image = rows.reshape(len(rows), -1, span).transpose(1, 0, 2).ravel()
    across, down = len(rows) * span, 8 * span
    leading, stride = (down, across) if span == 16 and not is_k_major else (across, down)
    mode = {16: 0, 128: 1, 64: 2, 32: 3}[span]
    fields = leading >> 4 << 16 | stride >> 4 << 32 | mode << 62
    return swizzled(np.pad(image, (0, 8192 - len(image))), span), np.uint64(fields).view("i8")


def wgmma(n, result, name, span, transposes=False, in_registers=False):
    size = encoded(np.zeros(1), name).itemsize
    scale = 2 if result == "s32" else 1
    a, b, c = (scale * small(*shape) for shape in [(64, 32 // size), (32 // size, n), (64, n)])
    operands = [shared_operand(one, name, span, not transposes) for one in (a, b.T)]
    image = words(np.concatenate([one[0] for one in operands]))
    old = columns(sums(fragment_of_c(c.reshape(4, 16, n)), result))
    left = (
        as_registers(fragment_of_a(a.reshape(4, 16, -1), size), name)
        if in_registers
        else ["i64 %da"]
    )
    first = 2 * len(old)
    extras = "" if result == "s32" else ", 1, -1"
    extras += f", {int(transposes)}" * (2 - in_registers) * (size == 2)
    text = (
        "{ .reg .pred keeps; setp.eq.u32 keeps, 0, 0; wgmma.fence.sync.aligned; "
        f"wgmma.mma_async.sync.aligned.m64n{n}k{32 // size}.{result}.{name}.{name} {registers(0, len(old))}, "
        f"{registers(first, 4) if in_registers else f'${first}'}, ${first + len(left)}, keeps{extras}; "
        "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"
    )
    product = a @ b if result == "s32" else -a @ b
    want = sums(fragment_of_c((product + c).reshape(4, 16, n)), result)
    case = assembly(text, *old, *left, "i64 %db", want=want, tied=len(old))
    setup = (
        own_slot(128)
        + f"store {type_of(image)} %x{len(case.inputs)}, ptr addrspace(3) %own, align 16\n"
    )
    setup += effect("fence.proxy.async.shared::cta;") + "\n" + BARRIER
    setup += f"%start = ptrtoint {SMEM} to i64\n%units = lshr i64 %start, 4\n"
    setup += f"%da = add i64 %units, {operands[0][1]}\n%db = add i64 %units, {operands[1][1] + 512}"
    case.inputs.append(image)
    return case.after(setup)


def tensor_map(swizzle):
    """Describes input 0 as 30 x 60 of its 32 x 64 words, in boxes of 16 rows, at `%in1`."""
    fields = [
        "global_address.shared::cta.b1024.b64 [$0], $1",
        "rank.shared::cta.b1024.b32 [$0], 1",
        f"box_dim.shared::cta.b1024.b32 [$0], 0, {4 << swizzle}",
        "box_dim.shared::cta.b1024.b32 [$0], 1, 16",
        "global_dim.shared::cta.b1024.b32 [$0], 0, 60",
        "global_dim.shared::cta.b1024.b32 [$0], 1, 30",
        "global_stride.shared::cta.b1024.b64 [$0], 0, $3",
        "element_stride.shared::cta.b1024.b32 [$0], 0, 1",
        "element_stride.shared::cta.b1024.b32 [$0], 1, 1",
        "elemtype.shared::cta.b1024.b32 [$0], 3",
        "interleave_layout.shared::cta.b1024.b32 [$0], 0",
        f"swizzle_mode.shared::cta.b1024.b32 [$0], {swizzle}",
        "fill_mode.shared::cta.b1024.b32 [$0], 0",
    ]
    text = own_slot(16) + own_slot(4, "%word", 8192) + "store i32 0, ptr addrspace(3) %word\n"
    text += (
        "store <4 x i32> %x2, ptr addrspace(3) %own\n" + BARRIER + "%map = add i32 %base, 8192\n"
    )
    replace = "".join(f"@$2 tensormap.replace.tile.{one}; " for one in fields)
    text += effect(replace, "r,l,b,l", "i32 %map, ptr addrspace(1) %in0, i1 %first, i64 256")
    publish = (
        "@$2 tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [$1], [$0], 128; "
        "@$2 fence.proxy.tensormap::generic.acquire.gpu [$1], 128; fence.proxy.async.shared::cta;"
    )
    text += "\n" + BARRIER + "%leads = icmp ult i32 %tid, 32\n"
    return (
        text
        + effect(publish, "r,l,b", "i32 %map, ptr addrspace(1) %in1, i1 %leads")
        + "\n"
        + BARRIER
    )


TENSOR = integers("i4", 16)
TENSOR_INPUTS = [TENSOR, QUADS * 0, QUADS]


def tensor_load(swizzle):
    width = 4 << swizzle
    copy = (
        f"@$3 mbarrier.arrive.expect_tx.shared::cta.b64 _, [$2], {64 * width}; "
        "@$3 cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [$0], [$1, {56, 20}], [$2];"
    )
    body = tensor_map(swizzle) + effect(
        copy, "r,l,r,b", "i32 %base, ptr addrspace(1) %in1, i32 %mbar, i1 %first"
    )
    body += "\n" + wait_for("%mbar") + "%r = load <4 x i32>, ptr addrspace(3) %own"
    box = np.pad(TENSOR.reshape(32, 64)[:30, :60], (0, 64))[20:36, 56 : 56 + width]
    want = QUADS.copy().ravel()
    want[: box.size] = swizzled(box.copy().view("u1").ravel(), 4 * width).view("i4")
    return with_barrier(1, body, TENSOR_INPUTS, want.reshape(THREADS, 4))


def tensor_store(adds):
    name = (
        "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add"
        if adds
        else "cp.async.bulk.tensor.2d.global.shared::cta"
    )
    copy = f"@$2 {name}.bulk_group [$1, {{32, 20}}], [$0]; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
    body = (
        BASE + tensor_map(3) + effect(copy, "r,l,b", "i32 %base, ptr addrspace(1) %in1, i1 %first")
    )
    body += "\n" + BARRIER + "%r = load volatile <16 x i32>, ptr addrspace(1) %p0, align 16"
    box = swizzled(QUADS.view("u1").ravel(), 128).view("i4").reshape(16, 32)
    want = TENSOR.reshape(32, 64).copy()
    want[20:30, 32:60] = want[20:30, 32:60] * adds + box[:10, :28]
    return Case(body, TENSOR_INPUTS, want.reshape(THREADS, 16))


def updated(text, value, want, old=A):
    """Gives each thread what an atomic leaves in its own cell."""
    kind = type_of(old)
    letter = "f" if kind == "float" else "r"
    body = effect(
        "{ .reg .b32 seen; " + text + " }", f"l,{letter}", f"ptr addrspace(1) %p0, {kind} %x1"
    )
    return Case(f"{body}\n%r = load volatile {kind}, ptr addrspace(1) %p0", [old, value], want)


def pair_of(name):
    return words(np.stack([encoded(Y * 90, name), encoded(X * 90, name)], 1), "i2")


BYTES = integers("u1", 2, high=120)
MESSAGE = '@text = constant [12 x i8] c"%d is %.1f\\0A\\00"'

INTRINSICS = [
    nvvm("read.ptx.sreg.ntid.x", want=TID * 0 + THREADS),
    nvvm("read.ptx.sreg.tid.x", want=TID),
    nvvm("read.ptx.sreg.nctaid.y", want=TID * 0 + 3, request={"grid": [1, 3, 1]}),
    nvvm("read.ptx.sreg.laneid", want=LANE),
    exchange("call void @llvm.nvvm.barrier0()"),
    exchange(BARRIER),
    exchange(
        "%pair = lshr i32 %tid, 6\n%number = add i32 %pair, 1\n"
        "call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 %number, i32 64)"
    ),
    Case("call void @llvm.nvvm.bar.warp.sync(i32 -1)\n%r = add i32 %tid, 0", [], TID),
    nvvm("shfl.sync.bfly.i32", "i32 -1", A, "i32 5", "i32 31", want=from_lanes(A, LANE ^ 5)),
    nvvm("shfl.sync.idx.f32", "i32 -1", X, B, "i32 31", want=from_lanes(X, B % 32)),
    nvvm(
        "shfl.sync.up.i32", "i32 -1", A, "i32 3", "i32 0", want=A[np.where(LANE < 3, TID, TID - 3)]
    ),
    # In segments of 8 lanes.
    nvvm(
        "shfl.sync.down.i32",
        "i32 -1",
        A,
        "i32 2",
        "i32 6175",
        want=A[np.where(LANE % 8 > 5, TID, TID + 2)],
    ),
    nvvm("shfl.sync.idx.i32", "i32 -1", A, "i32 11", "i32 6175", want=A[TID // 8 * 8 + 3]),
    nvvm(
        "vote.ballot.sync",
        "i32 -1",
        A > 0,
        want=np.packbits(A > 0, bitorder="little").view("i4")[WARP],
    ),
    nvvm("vote.all.sync", "i32 -1", TID != 40, want=WARP != 1),
    nvvm("vote.any.sync", "i32 -1", TID == 40, want=WARP == 1),
    nvvm("redux.sync.add", A, "i32 -1", want=BY_WARP.sum(1, dtype="i4")[WARP]),
    nvvm("redux.sync.min", A, "i32 -1", want=BY_WARP.min(1)[WARP]),
    nvvm("redux.sync.umax", A, "i32 -1", want=BY_WARP.view("u4").max(1)[WARP]),
    Case(
        "%both = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)\n%r = extractvalue { i32, i1 } %both, 1",
        [],
        LANE == 0,
    ),
    *(
        loaded_matrices(
            nvvm(
                f"ldmatrix.sync.aligned.m8n8.x{count}{form}.b16.p3",
                "ptr addrspace(3) %own",
                want=matrices(count, form),
                returns=struct_of(matrices(count, form)),
            )
        )
        for count, form in [(4, ""), (2, ".trans")]
    ),
    Case(
        own_slot(16)
        + HELD
        + f"call void @llvm.nvvm.stmatrix.sync.aligned.m8n8.x4.trans.b16.p3(ptr addrspace(3) %own, {LISTED})\n"
        + READ_BACK,
        [matrices(4, True)],
        QUADS,
    ),
    copied(
        "call void @llvm.nvvm.cp.async.commit.group()",
        "call void @llvm.nvvm.cp.async.wait.group(i32 0)",
    ),
    with_barrier(
        THREADS,
        copied(
            "%at = inttoptr i32 %mbar to ptr addrspace(3)\n"
            "call void @llvm.nvvm.cp.async.mbarrier.arrive.noinc.shared(ptr addrspace(3) %at)",
            wait_for("%mbar"),
        ).body,
        [QUADS],
        copied("", "").want,
    ),
    Case("call void @llvm.nvvm.membar.gl()\n%r = add i32 %tid, 0", [], TID),
    nvvm("add.rz.f", X, Y, want=toward(0, X.astype("f8") + Y)),
    nvvm("fma.rm.f", X, Y, Z, want=toward(-1, X.astype("f8") * Y + Z)),
    nvvm("mul.rn.ftz.f", X * 1e-30, Y * 1e-12, want=X * 0),
    nvvm("div.rn.d", D, D[::-1], want=D / D[::-1]),
    nvvm("ex2.approx.ftz.f", X, want=np.exp2(X), tolerance=1e-6),
    nvvm("div.full", X, SIZE, want=X / SIZE, tolerance=1e-6),
    nvvm("rcp.approx.ftz.d", D, want=1 / D, tolerance=4e-6),
    nvvm("round.f", TIES, want=np.rint(TIES)),
    nvvm("saturate.f", X, want=X.clip(0, 1)),
    nvvm("floor.d", D, want=np.floor(D)),
    nvvm("fmin.xorsign.abs.f", X, Y, want=np.minimum(abs(X), abs(Y)) * np.sign(X * Y)),
    nvvm(
        "fmax.nan.f", np.where(A > 0, X, np.nan), Y, want=np.where(A > 0, np.maximum(X, Y), np.nan)
    ),
    nvvm("f2i.rn", TIES, want=np.rint(TIES).astype("i4")),
    nvvm("d2ui.rp", D, want=np.ceil(D).clip(0).astype("u4")),
    nvvm("i2f.rz", A, want=toward(0, A.astype("f8"))),
    nvvm("f2bf16.rn", X, want=bfloats(X)),
    nvvm("d2f.rp", D, want=toward(1, D)),
    nvvm("d2i.hi", D, want=words(D)[:, 1].copy()),
    nvvm("lohi.i2d", *columns(words(D)), want=D),
    nvvm("mulhi.ui", A, B, want=(UA.astype("u8") * UB >> 32).astype("u4")),
    nvvm("prmt", A, B, C, want=permuted(C)),
    call("__nv_tanhf", X, want=np.tanh(X), tolerance=1e-6),
    call(
        "__nvvm_reflect",
        "ptr @name",
        want=TID * 0 + 900,
        head='@name = constant [12 x i8] c"__CUDA_ARCH\\00"',
    ),
    Case(
        "%list = alloca { i32, double }\nstore i32 %tid, ptr %list\n"
        "%second = getelementptr i8, ptr %list, i32 8\nstore double %x0, ptr %second\n"
        "call i32 @vprintf(ptr @text, ptr %list)",
        [TID / 2],
        prints="126 is 63.0\n127 is 63.5\n",
        head=MESSAGE,
    ),
    Case(
        "call void @__assertfail(ptr @text, ptr @text, i32 1, ptr @text, i64 1)",
        [],
        stops="failed assertion",
        head=MESSAGE,
    ),
]

INSTRUCTIONS = [
    assembly(
        "{ .reg .b16 a<2>; mov.b32 {a0, a1}, $1; mov.b32 $0, {a1, a0}; }",
        A,
        want=UA >> 16 | UA << 16,
    ),
    assembly("shr.s32 $0, $1, $2;", A, B % 40, want=A >> (B % 40).clip(0, 31)),
    assembly(
        "shl.b32 $0, $1, $2;",
        A,
        B % 40,
        want=(UA.astype("u8") << (B % 40).astype("u8")).astype("u4"),
    ),
    assembly("max.u32 $0, $1, $2;", A, B, want=np.maximum(UA, UB)),
    assembly(
        "mov.u32 $0, 7; @!$2 sub.s32 $0, $1, 0x10;",
        A,
        B > 0,
        want=np.where(B > 0, 7, A - 16).astype("i4"),
    ),
    assembly(
        "{ mov.u32 $0, 7; @$1 bra.uni end; mov.u32 $0, 8; end: }",
        WARP == 1,
        want=8 - (WARP == 1).astype("i4"),
    ),
    assembly("abs.s32 $0, $1; not.b32 $0, $0;", A, want=~np.abs(A)),
    assembly("mul.hi.s32 $0, $1, $2;", A, B, want=(A.astype("i8") * B >> 32).astype("i4")),
    assembly("mad.wide.u32 $0, $1, $2, $3;", A, B, WIDE, want=UA.astype("u8") * UB + WIDE),
    assembly(
        "sub.cc.u32 $0, $2, $3; subc.u32 $1, $3, $2;",
        A,
        B,
        want=words((UB.astype("u8") << 32 | UA) - WIDE),
    ),
    assembly(
        "mad.lo.cc.u32 $0, $2, $3, $3; madc.hi.u32 $1, $2, $3, $2;",
        A,
        B,
        want=words(UA.astype("u8") * UB + WIDE),
    ),
    assembly("lop3.b32 $0, $1, $2, $3, 0xf8;", A, B, C, want=A | B & C),
    assembly("bfe.s32 $0, $1, 4, 9;", A, want=A << 19 >> 23),
    assembly("bfe.u32 $0, $1, 28, 9;", A, want=UA >> 28),
    assembly(
        "min.f16x2 $0, $1, $2;",
        words(HALVES),
        words(OTHER_HALVES),
        want=words(np.minimum(HALVES, OTHER_HALVES)),
    ),
    assembly(
        "mul.rn.f16x2 $0, $1, $2;",
        words(HALVES),
        words(OTHER_HALVES),
        want=words(HALVES * OTHER_HALVES),
    ),
    assembly(
        "fma.rn.f32 $0, $1, 0f40400000, $2;", X, Y, want=(X.astype("f8") * 3 + Y).astype("f4")
    ),
    assembly("add.f32 $0, $1, 0d4008000000000000;", X, want=X + 3),
    assembly(
        "{ .reg .b32 t; add.s32 t, $1, 1; mov.b32 $0, t; } { .reg .b32 t; add.s32 t, $0, 1; mov.b32 $0, t; }",
        A,
        want=A + 2,
    ),
    assembly("lg2.approx.f32 $0, $1;", SIZE, want=np.log2(SIZE), tolerance=1e-6),
    assembly("prmt.b32 $0, $1, $2, $3;", A, B, C, want=permuted(C)),
    assembly(
        "{ .reg .pred p; setp.geu.f32 p, $1, $2; selp.b32 $0, 3, 4, p; }",
        np.where(A > 0, X, np.nan),
        Y,
        want=np.where((A > 0) & (X < Y), 4, 3).astype("i4"),
    ),
    assembly(
        "set.lt.f16x2.f16x2 $0, $1, $2;",
        words(HALVES),
        words(OTHER_HALVES),
        want=words((HALVES < OTHER_HALVES).astype("f2")),
    ),
    assembly("set.gt.u32.s32 $0, $1, $2;", A, B, want=-(A > B).astype("i4")),
    assembly("cvt.rz.f16.f32 $0, $1;", X, want=(X.view("u4") >> 13 << 13).view("f4").astype("f2")),
    assembly("cvt.rna.tf32.f32 $0, $1;", X, want=(X.view("u4") + 0x1000) >> 13 << 13),
    assembly("cvt.rni.f32.f32 $0, $1;", TIES, want=np.rint(TIES)),
    assembly(
        "cvt.rzi.s32.f32 $0, $1;",
        X * 1e9,
        want=np.trunc((X * 1e9).astype("f8")).clip(-(2**31), 2**31 - 1).astype("i4"),
    ),
    assembly("cvt.rn.f32.s8 $0, $1;", A, want=A.astype("i1").astype("f4")),
    assembly("cvt.rn.satfinite.e4m3x2.f32 $0, $1, $2;", X * 90, Y * 90, want=pair_of("e4m3")),
    assembly("cvt.rn.satfinite.e5m2x2.f32 $0, $1, $2;", X * 90, Y * 90, want=pair_of("e5m2")),
    assembly(
        "cvt.rn.f16x2.e4m3x2 $0, $1;",
        words(BYTES, "i2"),
        want=words(FORMATS["e4m3"][BYTES].astype("f2")),
    ),
    Case(
        '%r = call { i32, i32 } asm sideeffect "{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0; '
        'ld.global.L1::evict_last.L2::cache_hint.v2.b32 {$0, $1}, [$2 + 8], policy; }", "=r,=r,l"(ptr addrspace(1) %p0)',
        [QUADS],
        QUADS[:, 2:].copy(),
        "{ i32, i32 }",
    ),
    Case(
        '%r = call i32 asm sideeffect "ld.global.s8 $0, [$1];", "=r,l"(ptr addrspace(1) %p0)',
        [A],
        A.astype("i1").astype("i4"),
    ),
    Case(
        own_slot(16)
        + HELD
        + effect(
            "st.shared::cta.v4.b32 [$0], {$4, $3, $2, $1};",
            "r,r,r,r,r",
            f"i32 %own.number, {LISTED}",
        )
        + "\n"
        + READ_BACK,
        [QUADS],
        QUADS[:, ::-1].copy(),
    ),
    updated("atom.global.gpu.acq_rel.min.u32 seen, [$0], $1;", B, np.minimum(UA, UB)),
    updated(
        "atom.global.acq_rel.gpu.cas.b32 seen, [$0], $1, 5;",
        A | 1,
        np.where(A & 1, 5, A).astype("i4"),
    ),
    updated("red.global.gpu.relaxed.add.f32 [$0], $1;", Y, X + Y, X),
    updated("red.global.add.f32 [$0], $1;", SUBNORMAL, X * 0, SUBNORMAL),
    Case(
        '%r = call i32 asm sideeffect "atom.global.add.u32 $0, [$1], 5;", "=r,l"(ptr addrspace(1) %p0)',
        [A],
        A,
    ),
    updated(
        "red.global.add.noftz.f16x2 [$0], $1;",
        words(HALVES),
        words(HALVES + OTHER_HALVES),
        words(OTHER_HALVES),
    ),
    loaded_matrices(
        assembly(
            "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {$0, $1, $2, $3}, [$4];",
            "i32 %own.number",
            want=matrices(4, True),
        )
    ),
    Case(
        own_slot(16)
        + HELD
        + effect(
            "stmatrix.sync.aligned.m8n8.x4.shared.b16 [$0], {$1, $2, $3, $4};",
            "r,r,r,r,r",
            f"i32 %own.number, {LISTED}",
        )
        + "\n"
        + READ_BACK,
        [matrices(4, False)],
        QUADS,
    ),
    copied(effect("cp.async.commit_group;"), effect("cp.async.wait_group 0;")),
    copied_with_policy("16, 8", 2),
    copied_with_policy("16", 4),
    exchange(effect("barrier.sync.aligned 2, 128;")),
    Case(effect("trap;"), [], stops="trap in"),
    mma(16, 16, "f32", "f16"),
    mma(16, 16, "f16", "f16"),
    mma(16, 8, "f32", "bf16"),
    mma(16, 8, "f32", "tf32"),
    mma(16, 32, "f32", "e4m3", "e5m2"),
    mma(16, 32, "s32", "s8", saturates=".satfinite"),
    mma(8, 4, "f64", "f64"),
    mma(16, 16, "f64", "f64"),
    *(
        wgmma(64, "f32", "f16", span, transposes)
        for span in (16, 32, 64, 128)
        for transposes in (False, True)
    ),
    wgmma(24, "f16", "f16", 128),
    wgmma(64, "f32", "bf16", 64, transposes=True, in_registers=True),
    wgmma(16, "f32", "tf32", 32, in_registers=True),
    wgmma(32, "f32", "e4m3", 64, in_registers=True),
    wgmma(32, "s32", "s8", 128),
    with_barrier(
        THREADS,
        exchange(
            effect("mbarrier.arrive.shared::cta.b64 _, [$0];", "r", "i32 %mbar")
            + "\n"
            + wait_for("%mbar")
        ).body,
        [A],
        A[TID ^ 32],
    ),
    *map(tensor_load, range(4)),
    tensor_store(adds=False),
    tensor_store(adds=True),
]

CASES = INTRINSICS + INSTRUCTIONS
