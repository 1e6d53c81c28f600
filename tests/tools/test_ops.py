"""Scaled products, mapped functions, gathers and warp specialization, before and after passes."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import NEWEST, TRITON

RANDOM = np.random.default_rng(1)
TRIPS = 3
PYTHONS = {"3.6": TRITON, "3.9": NEWEST}


def minifloats(exponent_bits, mantissa_bits):
    """Returns the value of each bit pattern of a float format, as if all were finite."""
    patterns = np.arange(2 ** (exponent_bits + mantissa_bits))
    exponent, mantissa = patterns >> mantissa_bits, patterns % 2**mantissa_bits / 2**mantissa_bits
    sizes = (mantissa + (exponent > 0)) * 2.0 ** (exponent.clip(1) + 1 - 2 ** (exponent_bits - 1))
    return np.concatenate([sizes, -sizes])


TABLES = {"e2m1": minifloats(2, 1), "e4m3": minifloats(4, 3), "e5m2": minifloats(5, 2)}


def numbers(form, shape, packed_axis):
    """Returns random numbers as they are stored, and their values."""
    if form in ("bf16", "fp16"):
        values = RANDOM.integers(-8, 8, shape).astype("f4") / 4
        return values.astype("f2") if form == "fp16" else (values.view("u4") >> 16).astype(
            "u2"
        ), values
    table = TABLES[form]
    patterns = RANDOM.choice(np.flatnonzero((abs(table) <= 6) & (abs(table) >= 0.5)), shape)
    stored = patterns
    if form == "e2m1":
        low, high = (patterns.take(range(n, shape[packed_axis], 2), packed_axis) for n in (0, 1))
        stored = low | high << 4
    return stored.astype("u1"), table[patterns]


def scales(shape, form):
    """Returns random scales as they are stored, and their values."""
    if form == "nvfp4":
        stored = RANDOM.choice([0x30, 0x38, 0x3C, 0x40], shape)
        return stored.astype("u1"), TABLES["e4m3"][stored].repeat(16, -1)
    stored = RANDOM.integers(125, 130, shape)
    values = 2.0 ** (stored - 127).repeat(32, -1)
    if form == "chunks":
        stored = stored.reshape(-1, 4, 32, shape[-1] // 4, 4).transpose(0, 3, 2, 1, 4)
    return np.ascontiguousarray(stored, "u1"), values


def scaled(name):
    left, right, form = name.split("-")
    a, x = numbers(left, (TRIPS, 128, 128), 1 if form == "mn" else 2)
    b, y = numbers(right, (TRIPS, 128, 128), 2 if form == "mn" else 1)
    (sa, xs), (sb, ys) = (scales((TRIPS, 128, 8 if form == "nvfp4" else 4), form) for _ in "ab")
    x, y = x if form == "right" else x * xs, y if form == "left" else y * ys.transpose(0, 2, 1)
    return [a, sa, b, sb, np.zeros(128 * 128, "f4"), TRIPS], {4: (x @ y).sum(0)}


def scaled_descriptors():
    (a, x), (b, y) = (numbers(form, (128, TRIPS * 256), 1) for form in ("e4m3", "e2m1"))
    (sa, xs), (sb, ys) = (scales((128, TRIPS * 8), "chunks") for _ in "ab")
    return [a, sa, b, sb, np.zeros(128 * 128, "f4"), TRIPS], {4: (x * xs) @ (y * ys).T}


def mapped():
    def steps(n):
        return 0 if n == 1 else 1 + steps(3 * n + 1 if n % 2 else n // 2)

    x, y = RANDOM.integers(1, 50, (2, 256), "i4")
    counts = np.where(x > y, -1, [steps(int(n)) for n in x])
    return [x, y, np.zeros(1024, "i4")], {2: np.stack([counts, np.maximum(x, y), x - y, x * y])}


def rows():
    """Some rows, and half of the columns, lie outside the tensors."""
    x = RANDOM.random((40, 48), "f4")
    sources, targets = (RANDOM.permutation(44)[:32].astype("i4") for _ in "st")
    want = np.zeros((44, 56), "f4")
    want[targets, 24:] = np.pad(x, [(0, 4), (0, 16)])[sources, 32:] + 1
    return [x, sources, targets, np.zeros_like(x)], {3: want[:40, :48]}


def descriptors_in_a_loop():
    (a, x), (b, y) = numbers("fp16", (5, 128, 64), 0), numbers("fp16", (5, 64, 128), 0)
    return [a, b, np.zeros(128 * 128, "f4"), 5], {2: np.stack(np.hsplit((x @ y).sum(0), 2))}


def specialized():
    """The loop makes more trips than there are buffers, so that each barrier changes phase."""
    (a, x), (b, y) = (numbers("fp16", (128, 448), 0) for _ in "ab")
    return [a, b, np.zeros(128 * 128, "f2"), 448], {2: (x @ y.T).astype("f2")}


def rewritten():
    x, y = RANDOM.integers(0, 2**32, 64, "u8"), RANDOM.random(64, "f4")
    return [x.astype("u4"), y, np.zeros(64, "u4"), y * 0], {2: x * x >> 32, 3: y / 3}


SCALED = "e4m3-e5m2-both e2m1-e2m1-both e4m3-e2m1-both e2m1-bf16-left fp16-e4m3-right bf16-e2m1-right e2m1-e2m1-mn e2m1-e2m1-nvfp4 e4m3-e4m3-chunks"
OTHERS = [scaled_descriptors, mapped, rows, descriptors_in_a_loop, specialized, rewritten]
CASES = {name: scaled(name) for name in SCALED.split()} | {one.__name__: one() for one in OTHERS}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The folder of the front end's IR for op_kernels.py, by release."""
    folders = {release: tmp_path_factory.mktemp("kernels") for release in PYTHONS}
    for release, python in PYTHONS.items():
        script = Path(__file__).with_name("op_kernels.py")
        subprocess.run([python, script, folders[release]], check=True)
    return folders


def check(tool, path, python, arguments, wanted):
    options = [*tool.launch([1], arguments), "--python", python, "--save", "out"]
    assert not tool.json("run", path, *options)["undefined"]
    for index, want in wanted.items():
        got = np.load(tool.folder / f"out/arg{index}.npy").ravel()
        np.testing.assert_allclose(got, np.ravel(want), rtol=1e-6 * (got.dtype.kind == "f"))


@pytest.mark.parametrize("name", CASES)
def test_the_front_ends_ir_agrees_with_numpy(tool, written, name):
    check(tool, written["3.9"] / f"{name}.ttir", NEWEST, *CASES[name])


# Each line reaches an op, or a form of one, that the others do not.
@pytest.mark.parametrize(
    ("name", "release", "target"),
    [
        ("e2m1-e2m1-both", "3.6", "cuda:90"),
        ("e4m3-e5m2-both", "3.6", "cuda:120"),
        ("e2m1-e2m1-mn", "3.6", "cuda:100"),
        ("e2m1-e2m1-nvfp4", "3.9", "cuda:100"),
        ("e4m3-e4m3-chunks", "3.6", "cuda:100"),
        ("scaled_descriptors", "3.6", "cuda:100"),
        ("scaled_descriptors", "3.9", "cuda:100"),
        ("e2m1-bf16-left", "3.6", "hip:gfx942"),
        ("fp16-e4m3-right", "3.6", "hip:gfx942"),
        ("e2m1-e2m1-nvfp4", "3.9", "hip:gfx942"),
        ("fp16-e4m3-right", "3.9", "hip:gfx950"),
        ("bf16-e2m1-right", "3.6", "hip:gfx950"),
        ("e2m1-e2m1-mn", "3.9", "hip:gfx950"),
        ("mapped", "3.6", "cuda:90"),
        ("rows", "3.6", "cuda:100"),
        ("descriptors_in_a_loop", "3.9", "cuda:100"),
        ("rewritten", "3.9", "cuda:100"),
        *(("specialized", one, target) for one in PYTHONS for target in ("cuda:90", "cuda:100")),
    ],
)
def test_the_passes_keep_the_result(tool, written, name, release, target):
    options = ["--target", target, "--python", PYTHONS[release], *tool.launch([1], CASES[name][0])]
    done = tool("replay", written[release] / f"{name}.ttir", "--oracle", "miscompile", *options)
    assert "the same before and after" in done.stdout


def test_a_real_miscompile_of_warp_specialization_is_blamed(tool, written):
    """Hopper's pass moves both indices of the second half's store if they are one value."""
    options = ["--target", "cuda:90", *tool.launch([1], CASES["specialized"][0])]
    path = written["3.6"] / "specialized_at_origin.ttir"
    done = tool("replay", path, "--oracle", "miscompile", *options, code=1)
    assert "wrong result after nvgpu-warp-specialization" in done.stdout


ALIASES = """
#blocked = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
#shared = #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>
!ints = tensor<128xi32, #blocked>
!buffer = !ttg.memdesc<128xi32, #shared, #ttg.shared_memory, mutable>
!barrier = !ttg.memdesc<1xi64, #shared, #ttg.shared_memory, mutable>
"""


def ttgir(body, types="", functions="", target="cuda:100"):
    """Returns a kernel in which `body` makes %y from %x. Both are 128 integers."""
    pointers = "tensor<128x!tt.ptr<i32>, #blocked>"
    return f"""{ALIASES}{types}
module attributes {{"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, ttg.target = "{target}", "ttg.threads-per-warp" = 32 : i32}} {{
  tt.func public @k(%data: !tt.ptr<i32>) {{
    %i = tt.make_range {{start = 0 : i32, end = 128 : i32}} : !ints
    %base = tt.splat %data : !tt.ptr<i32> -> {pointers}
    %p = tt.addptr %base, %i : {pointers}, !ints
    %x = tt.load %p : {pointers}
    {body}
    tt.store %p, %y : {pointers}
    tt.return
  }}
  {functions}
}}"""


X = RANDOM.permutation(128).astype("i4")
BODIES = {
    "local_gather": (
        """%m = ttg.local_alloc %x : (!ints) -> !buffer
        %y = ttg.local_gather %m[%x] {axis = 0 : i32} : !buffer, !ints -> !ints""",
        X[X],
    ),
    "local_scatter": (
        """%m = ttg.local_alloc : () -> !buffer
        ttg.local_scatter %m[%x], %i {axis = 0 : i32} : !buffer, !ints, !ints
        %y = ttg.local_load %m : !buffer -> !ints""",
        X.argsort(),
    ),
    "local_atomic_scatter_rmw": (
        """%m = ttg.local_alloc %i : (!ints) -> !buffer
        %to = arith.andi %x, %i : !ints
        %old = ttg.local_atomic_scatter_rmw add, %m[%to], %x {axis = 0 : i32} : (!buffer, !ints, !ints) -> !ints
        %y = ttg.local_load %m : !buffer -> !ints""",
        np.arange(128) + np.bincount(X & np.arange(128), X, 128),
    ),
    "memdesc_reinterpret": (
        """%f = arith.sitofp %x : !ints to tensor<128xf32, #blocked>
        %m = ttg.local_alloc %f : (tensor<128xf32, #blocked>) -> !ttg.memdesc<128xf32, #shared, #ttg.shared_memory, mutable>
        %n = ttg.memdesc_reinterpret %m : !ttg.memdesc<128xf32, #shared, #ttg.shared_memory, mutable> -> !buffer
        %y = ttg.local_load %n : !buffer -> !ints""",
        X.astype("f4").view("i4"),
    ),
    "set_auto_layout": (
        """%j = tt.make_range {start = 0 : i32, end = 128 : i32} : tensor<128xi32, #gluon.auto_encoding>
        %k = gluon.set_auto_layout %j : tensor<128xi32, #gluon.auto_encoding> -> !ints
        %y = arith.addi %x, %k : !ints""",
        X + np.arange(128),
    ),
    "concat": (
        """%wide = amdg.concat %i, %x : !ints, !ints -> tensor<256xi32, #blocked>
        %y = amdg.extract_slice %wide [128] : tensor<256xi32, #blocked> to !ints""",
        X,
    ),
    "mulsi_extended": (
        """%big = arith.constant dense<-2000000000> : !ints
        %low, %y = arith.mulsi_extended %x, %big : !ints""",
        X.astype("i8") * -2000000000 >> 32,
    ),
    "execute_region": (
        """%y = scf.execute_region -> !ints {
          cf.br ^next(%x : !ints)
        ^next(%z: !ints):
          %sum = arith.addi %z, %z : !ints
          scf.yield %sum : !ints
        }""",
        X * 2,
    ),
    # The patterns 0x7C and 0xFC are the infinities.
    "absf_of_fp8": (
        """%minus = arith.constant dense<128> : !ints
        %negative = arith.ori %x, %minus : !ints
        %bytes = arith.trunci %negative : !ints to tensor<128xi8, #blocked>
        %f = tt.bitcast %bytes : tensor<128xi8, #blocked> -> tensor<128xf8E5M2, #blocked>
        %size = math.absf %f : tensor<128xf8E5M2, #blocked>
        %back = tt.bitcast %size : tensor<128xf8E5M2, #blocked> -> tensor<128xi8, #blocked>
        %y = arith.extui %back : tensor<128xi8, #blocked> to !ints""",
        X,
    ),
    "griddepcontrol": (
        """%dummy = tt.elementwise_inline_asm "griddepcontrol.wait; // dummy $0" {constraints = "=r", packed_element = 1 : i32, pure = false} -> i32
        %y = arith.addi %x, %x : !ints""",
        X * 2,
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_ops_of_ttgir(tool, name):
    body, want = BODIES[name]
    check(tool, tool.write("k.ttgir", ttgir(body)), NEWEST, [X], {0: want})


def test_a_load_of_tensor_memory_reduces_each_row(tool):
    types = """
    #rows = #ttg.blocked<{sizePerThread = [1, 128], threadsPerWarp = [32, 1], warpsPerCTA = [4, 1], order = [0, 1]}>
    !square = tensor<128x128xf32, #rows>
    !column = tensor<128xf32, #ttg.slice<{dim = 1, parent = #rows}>>
    !row = tensor<128xf32, #ttg.slice<{dim = 0, parent = #rows}>>
    !tmem = !ttg.memdesc<128x128xf32, #ttng.tensor_memory_encoding<blockM = 128, blockN = 128, colStride = 1>, #ttng.tensor_memory, mutable>"""
    body = """%f = arith.sitofp %x : !ints to tensor<128xf32, #blocked>
    %c = ttg.convert_layout %f : tensor<128xf32, #blocked> -> !column
    %r = ttg.convert_layout %f : tensor<128xf32, #blocked> -> !row
    %c2 = tt.expand_dims %c {axis = 1 : i32} : !column -> tensor<128x1xf32, #rows>
    %r2 = tt.expand_dims %r {axis = 0 : i32} : !row -> tensor<1x128xf32, #rows>
    %cs = tt.broadcast %c2 : tensor<128x1xf32, #rows> -> !square
    %rs = tt.broadcast %r2 : tensor<1x128xf32, #rows> -> !square
    %d = arith.subf %cs, %rs : !square
    %m = ttng.tmem_alloc %d : (!square) -> !tmem
    %all, %most = ttng.tmem_load %m {redOp = #ttng.redOp<max>, abs = true} : !tmem -> !square, !column
    %g = ttg.convert_layout %most : !column -> tensor<128xf32, #blocked>
    %y = arith.fptosi %g : tensor<128xf32, #blocked> to !ints"""
    path = tool.write("k.ttgir", ttgir(body, types, target="cuda:103"))
    check(tool, path, NEWEST, [X], {0: np.maximum(X, 127 - X)})


RELAY = ttgir(
    """%m = ttg.local_alloc : () -> !buffer
    %first = ttg.local_alloc : () -> !barrier
    %second = ttg.local_alloc : () -> !barrier
    %third = ttg.local_alloc : () -> !barrier
    ttng.init_barrier %first, 1 : !barrier
    ttng.init_barrier %second, 2 : !barrier
    ttng.init_barrier %third, 2 : !barrier
    %y = ttg.warp_specialize(%m, %first, %second, %third)
    default {
      %even = arith.constant 0 : i32
      ttg.local_store %x, %m : !ints -> !buffer
      ttng.arrive_barrier %first, 1 : !barrier
      ttng.wait_barrier %third, %even : !barrier
      %z = ttg.local_load %m : !buffer -> !ints
      ttg.warp_yield %z : !ints
    }
    partition0(%n: !buffer, %a: !barrier, %b: !barrier, %c: !barrier) num_warps(4) {
      %three = arith.constant 3 : i32
      tt.call @step(%n, %b, %c, %three) : (!buffer, !barrier, !barrier, i32) -> ()
      ttg.warp_return
    }
    partition1(%n: !buffer, %a: !barrier, %b: !barrier, %c: !barrier) num_warps(4) {
      %five = arith.constant 5 : i32
      tt.call @step(%n, %a, %b, %five) : (!buffer, !barrier, !barrier, i32) -> ()
      ttg.warp_return
    } : (!buffer, !barrier, !barrier, !barrier) -> !ints""",
    functions="""tt.func private @step(%m: !buffer, %before: !barrier, %after: !barrier, %by: i32) attributes {"ttg.num-warps" = 4 : i32} {
    %even = arith.constant 0 : i32
    ttng.wait_barrier %before, %even : !barrier
    %x = ttg.local_load %m : !buffer -> !ints
    %k = tt.splat %by : i32 -> !ints
    %product = arith.muli %x, %k : !ints
    %sum = arith.addi %product, %k : !ints
    ttg.local_store %sum, %m : !ints -> !buffer
    ttng.arrive_barrier %after, 2 : !barrier
    tt.return
  }""",
)


@pytest.mark.parametrize("release", PYTHONS)
def test_partitions_wait_for_each_other_even_inside_one_function(tool, release):
    check(tool, tool.write("k.ttgir", RELAY), PYTHONS[release], [X], {0: (X * 5 + 5) * 3 + 3})


@pytest.mark.parametrize(
    ("old", "new"), [("ttng.arrive_barrier %first, 1 : !barrier", ""), ("%after, 2", "%after, 1")]
)
def test_a_missing_arrival_is_a_hang(tool, old, new):
    path = tool.write("k.ttgir", RELAY.replace(old, new))
    result = tool.json("run", path, *tool.launch([1], [X]), code=1)
    assert result["failure"]["kind"] == "hang"
    assert result["seconds"] < 10


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (
            """%m = ttg.local_alloc %x : (!ints) -> !buffer
            %n = ttg.memdesc_reinterpret %m : !buffer -> !ttg.memdesc<256xi16, #shared, #ttg.shared_memory, mutable>
            %y = ttg.local_load %m : !buffer -> !ints""",
            "ttg.memdesc_reinterpret to another layout or element width",
        ),
        (
            """%scratch = ttg.global_scratch_alloc {alignment = 128 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
            %byte = tt.load %scratch : !tt.ptr<i8>
            %y = arith.addi %x, %x : !ints""",
            "ttg.global_scratch_alloc for tt.load",
        ),
    ],
    ids=["reinterpret", "scratch"],
)
def test_a_form_that_cannot_be_modelled_is_refused(tool, body, named):
    assert named in tool("run", tool.write("k.ttgir", ttgir(body)), code=3).stderr


def test_a_refusal_gives_its_reason(tool):
    body = """%y = ttg.inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", pure = true} %x : (!ints) -> !ints"""
    done = tool("run", tool.write("k.ttgir", ttgir(body)), "--python", NEWEST, code=3)
    assert "ttg.inline_asm (it runs once for each thread" in done.stderr
    assert re.search(r"^refused +ttg\.inline_asm: it runs", tool("run", "--list-ops").stdout, re.M)


@pytest.mark.parametrize("release", PYTHONS)
def test_every_registered_op_is_supported_or_refused_with_a_reason(tool, release):
    script = Path(__file__).with_name("registered_ops.py")
    command = [PYTHONS[release], script]
    names = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    assert {"tt.load", "ttng.tmem_copy", "amdg.concat", "scf.for"} <= set(names)
    listed = tool.json("run", "--list-ops")
    assert all(listed["refused"].values())

    def verdicts(name):
        patterns = [*listed["supported"], *listed["refused"]]
        return sum(
            re.fullmatch(re.escape(one).replace(r"\*", ".*"), name) is not None for one in patterns
        )

    assert [name for name in names if verdicts(name) != 1] == []
