"""Launch files with views, seeded launches, and the orders that a GPU may choose."""

import json
import shutil

import numpy as np
import pytest
from driver import NEWEST, ROOT, TRITON

MISCOMPILE = ["--oracle", "miscompile"]


def kernel(parameters, body):
    return f"tt.func public @k({parameters}) {{\n{body}\ntt.return\n}}\n"


def run(tool, text, launch, *options, code=0, **arrays):
    for name, array in arrays.items():
        np.save(tool.folder / f"{name}.npy", array)
    tool.write("k.launch.json", launch if isinstance(launch, str) else json.dumps(launch))
    return tool.json("run", tool.write("k.mlir", text), "--save", "out", *options, code=code)


def saved(tool, name):
    return np.load(tool.folder / f"out/{name}.npy").tolist()


COPY = kernel(
    "%from: !tt.ptr<i32>, %to: !tt.ptr<i32>",
    "%x = tt.load %from : !tt.ptr<i32>\ntt.store %to, %x : !tt.ptr<i32>",
)
FOUR = np.arange(4, dtype=np.int32)


def test_views_of_one_file_share_a_storage(tool, device):
    views = [{"storage": "x.npy", "offset": 3}, {"storage": "./x.npy"}]
    run(tool, COPY, {"grid": [1], "args": views}, "--device", device, x=FOUR)
    assert saved(tool, "storage0") == [3, 1, 2, 3]


def test_the_bounds_of_a_view_are_those_of_its_storage(tool):
    launch = {"grid": [1], "args": [{"storage": "x.npy", "offset": 4}, "x.npy"]}
    failure = run(tool, COPY, launch, x=FOUR, code=1)["failure"]
    assert "offset 0 of argument 0, whose storage is from -16 to 0" in failure["detail"]


def test_a_table_of_pointers_leads_to_a_storage_with_an_address(tool, device):
    text = kernel(
        "%table: !tt.ptr<i64>",
        "%a = tt.load %table : !tt.ptr<i64>\n%p = tt.int_to_ptr %a : i64 -> !tt.ptr<i32>\n"
        "%nine = arith.constant 9 : i32\ntt.store %p, %nine : !tt.ptr<i32>",
    )
    launch = {"grid": [1], "args": ["table.npy"], "addresses": {"x.npy": 4096}}
    run(tool, text, launch, "--device", device, x=FOUR, table=np.array([4104]))
    assert (saved(tool, "storage0"), saved(tool, "arg0")) == ([0, 1, 9, 3], [4104])


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ({"offset": 1}, "no view of a storage"),
        ({"storage": "absent.npy"}, "absent.npy"),
        ({"storage": "x.npy", "padding": "one"}, "`padding`"),
    ],
)
def test_a_bad_view(tool, argument, said):
    launch = {"grid": [1], "args": [argument, "x.npy"]}
    assert said in run(tool, COPY, launch, x=FOUR, code=2)["error"]


def store_of(element):
    pointer = f"!tt.ptr<{element}>"
    return kernel(f"%p: {pointer}, %x: {element}", f"tt.store %p, %x : {pointer}")


@pytest.mark.parametrize(
    ("element", "dtype", "text", "value"),
    [
        ("f32", "f4", "-Infinity", -np.inf),
        ("f64", "f8", '{"float": "inf"}', np.inf),
        ("f64", "f8", str(10**19), 1e19),
        ("f64", "f8", str(-(10**30)), -1e30),
        ("i64", "u8", str(2**64 - 1), 2**64 - 1),
        ("i64", "i8", str(-(2**63)), -(2**63)),
    ],
)
def test_numbers_as_python_writes_them(tool, element, dtype, text, value):
    launch = f'{{"grid": [1], "args": ["Infinity.npy", {text}]}}'
    run(tool, store_of(element), launch, Infinity=np.zeros(1, dtype))
    assert saved(tool, "arg0") == [value]


@pytest.mark.parametrize(
    ("element", "number"), [("i64", 2**64), ("i64", -(2**63) - 1), ("i32", 2**64 - 1)]
)
def test_an_integer_that_is_too_large_is_not_wrapped(tool, element, number):
    launch = {"grid": [1], "args": ["x.npy", number]}
    result = run(tool, store_of(element), launch, x=np.zeros(1, f"int{element[1:]}"), code=2)
    assert "is not an integer of" in result["error"]


def test_infinity_survives_a_cut_to_e5m2_and_hex_is_printed_as_bits(tool):
    text = kernel(
        "%p: !tt.ptr<f8E5M2>, %x: f16",
        "%y = tt.fp_to_fp %x, rounding = rtz : f16 -> f8E5M2\ntt.store %p, %y : !tt.ptr<f8E5M2>\n"
        'tt.print " x: " {hex = true, isSigned = array<i32: 0>} : %x : f16',
    )
    result = run(tool, text, '{"grid": [1], "args": ["x.npy", -Infinity]}', x=np.zeros(1, "u1"))
    assert (saved(tool, "arg0"), result["printed"]) == ([0xFC], "pid (0, 0, 0) x: 0xfc00\n")


DESCRIBED = kernel(
    "%d: !tt.tensordesc<tensor<8x16xf32>>, %m: i32, %n: i32, %down: i64, %across: i64",
    "%zero = arith.constant 0 : i32\n"
    "%x = tt.descriptor_load %d[%zero, %zero] : !tt.tensordesc<tensor<8x16xf32>> -> tensor<8x16xf32>\n"
    "%y = arith.addf %x, %x : tensor<8x16xf32>\n"
    "tt.descriptor_store %d[%zero, %zero], %y : !tt.tensordesc<tensor<8x16xf32>>, tensor<8x16xf32>",
)


@pytest.mark.parametrize("target", ["cuda:80", "cuda:90", "hip:gfx942"])
def test_a_descriptor_is_seeded_and_follows_its_rewriting_to_pointers(tool, target):
    said = tool("replay", tool.write("k.ttir", DESCRIBED), *MISCOMPILE, "--target", target)
    assert "passes" in said.stdout
    assert "warning" not in said.stderr


def locked(semantic):
    return kernel(
        "%lock: !tt.ptr<i32>, %sum: !tt.ptr<i32>",
        f"""%free = arith.constant 0 : i32
%held = arith.constant 1 : i32
scf.while : () -> () {{
  %was = tt.atomic_cas {semantic}, gpu, %lock, %free, %held : (!tt.ptr<i32>, i32, i32) -> i32
  %busy = arith.cmpi ne, %was, %free : i32
  scf.condition(%busy)
}} do {{
  scf.yield
}}
%old = tt.load %sum : !tt.ptr<i32>
%new = arith.addi %old, %held : i32
tt.store %sum, %new : !tt.ptr<i32>
%_ = tt.atomic_rmw exch, {semantic}, gpu, %lock, %free : (!tt.ptr<i32>, i32) -> i32""",
    )


@pytest.mark.parametrize(
    ("semantic", "races"), [("acq_rel", 0), ("acquire", 1), ("release", 1), ("relaxed", 1)]
)
def test_only_a_release_and_an_acquire_order_stores(tool, semantic, races):
    launch = {"grid": [500], "args": ["x.npy", "x.npy"]}
    result = run(tool, locked(semantic), launch, x=np.zeros(1, "i4"))
    assert (len(result["undefined"]), saved(tool, "arg1")) == (races, [500])


def test_a_lock_whose_scope_is_the_block_orders_nothing(tool):
    text = locked("acq_rel").replace("gpu,", "cta,")
    result = run(tool, text, {"grid": [2], "args": ["x.npy", "x.npy"]}, x=np.zeros(1, "i4"))
    assert "a load reads what another program stores" in result["undefined"][0]


def test_a_seeded_lock_is_free(tool):
    tool("run", tool.write("k.mlir", locked("acq_rel")), "--save", "out")
    assert saved(tool, "seeded.arg0") == [0]


def test_a_program_may_poll_for_a_later_one_on_the_newest_triton(tool):
    text = kernel(
        "%flag: !tt.ptr<i32>, %out: !tt.ptr<i32>",
        """%id = tt.get_program_id x : i32
%one = arith.constant 1 : i32
%last = arith.cmpi eq, %id, %one : i32
tt.grid_dependency_wait
scf.if %last {
  tt.atomic_store release, gpu, %flag, %one : !tt.ptr<i32>
} else {
  %seen = "tt.atomic_poll"(%flag, %one) <{scope = 1 : i32, sem = 2 : i32}> : (!tt.ptr<i32>, i32) -> i1
  %x = tt.atomic_load acquire, gpu, %flag : (!tt.ptr<i32>) -> i32
  tt.store %out, %x : !tt.ptr<i32>
}""",
    )
    launch = {"grid": [2], "args": ["x.npy", "x.npy"]}
    run(tool, text, launch, "--python", NEWEST, x=np.zeros(1, "i4"))
    assert saved(tool, "arg1") == [1]


def guarded(predicate, other, more=""):
    return kernel(
        "%p: !tt.ptr<i32>, %m: i32, %n: i32",
        f"%zero = arith.constant 0 : i32\n%large = arith.constant 9999 : i32\n{more}"
        f"%on = arith.cmpi {predicate}, %m, {other} : i32\n"
        "scf.if %on {\ntt.store %p, %large : !tt.ptr<i32>\n}",
    )


@pytest.mark.parametrize("condition", [("slt", "%n"), ("sgt", "%n"), ("eq", "%zero")])
def test_seeding_looks_for_a_launch_that_stores(tool, condition):
    said = tool("run", tool.write("k.mlir", guarded(*condition)), "--save", "out").stderr
    assert saved(tool, "arg0") == [9999]
    assert "warning" not in said


@pytest.mark.parametrize(
    ("more", "said"),
    [("", "stores nothing"), ("tt.store %p, %zero : !tt.ptr<i32>\n", "misses 1 of the kernel's 1")],
)
def test_seeding_says_what_it_leaves_untried(tool, more, said):
    path = tool.write("k.mlir", guarded("eq", "%large", more))
    assert said in tool("replay", path, *MISCOMPILE, "--pipeline", "cse").stderr


def test_a_miscompile_that_needs_an_empty_loop_is_found_with_no_launch(tool):
    text = kernel(
        "%out: !tt.ptr<i32>, %end: i32",
        """%one = arith.constant 1 : i32
%four = arith.constant 4 : i32
%all = scf.for %i = %one to %four step %one iter_args(%a = %one) -> i32 : i32 {
  %some = scf.for %j = %four to %end step %one iter_args(%b = %a) -> i32 : i32 {
    %c = arith.xori %b, %i : i32
    %d = arith.addi %c, %j : i32
    scf.yield %d : i32
  }
  scf.yield %some : i32
} {tt.flatten}
tt.store %out, %all : !tt.ptr<i32>""",
    )
    options = [*MISCOMPILE, "--pipeline", "tritongpu-fuse-nested-loops"]
    assert tool.failure(tool.write("k.mlir", text), *options)["kind"] == "wrong-result"
    tool("replay", "k.mlir", *options, *tool.launch([1], [FOUR, 64]))


def test_the_hip_runtime_of_pytorch_comes_before_the_systems(tool):
    packages = next(TRITON.parents[1].glob("lib/python*/site-packages"))
    own = tool.folder / "env" / packages.relative_to(TRITON.parents[1])
    tool.write(own / "triton.pth", str(packages))
    (own / "torch/lib").mkdir(parents=True)
    shutil.copy(ROOT / "build/tests/libfake-hip.so", own / "torch/lib/libamdhip64.so")
    shutil.copy(TRITON.parents[1] / "pyvenv.cfg", tool.folder / "env")
    (tool.folder / "env/bin").mkdir()
    (tool.folder / "env/bin/python").symlink_to(TRITON.resolve())
    tool.env.update(TRITON_LIBHIP_PATH="", FAKE_HIP_LOG=str(tool.folder / "launched.json"))
    options = ["--device", "hip", "--python", "env/bin/python"]
    assert "Test double" in tool("run", tool.write("k.mlir", COPY), *options).stderr
