"""What the CPU runtime reports, and the fault oracle."""

import json

import numpy as np
import pytest
from driver import ROOT

POINTERS = "tensor<8x!tt.ptr<i32>>"
SHARED = "!ttg.memdesc<{}xi32, #ttg.swizzled_shared<{{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}}>, #ttg.shared_memory, mutable>"
BLOCKED = (
    "#ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [1], order = [0]}>"
)
ONES = np.ones(8, np.int32)


def kernel(body, layout=""):
    """%x holds the first eight elements of %p, and %to points at those of %q."""
    text = f"""tt.func @k(%p: !tt.ptr<i32>, %q: !tt.ptr<i32>, %n: i32) {{
  %id = tt.get_program_id x : i32
  %i = tt.make_range {{start = 0 : i32, end = 8 : i32}} : tensor<8xi32>
  %ps = tt.splat %p : !tt.ptr<i32> -> {POINTERS}
  %from = tt.addptr %ps, %i : {POINTERS}, tensor<8xi32>
  %qs = tt.splat %q : !tt.ptr<i32> -> {POINTERS}
  %to = tt.addptr %qs, %i : {POINTERS}, tensor<8xi32>
  %x = tt.load %from : {POINTERS}
  {body}
  tt.return
}}"""
    if not layout:
        return text
    text = text.replace("tensor<8xi32>", f"tensor<8xi32, {layout}>").replace(
        POINTERS, f"{POINTERS[:-1]}, {layout}>"
    )
    return f'module attributes {{"ttg.num-warps" = 1 : i32, "ttg.threads-per-warp" = 32 : i32}} {{\n{text}\n}}'


def run(tool, text, arguments=(ONES, ONES, 1), *options, code=1):
    return tool.json(
        "run", tool.write("k.mlir", text), *tool.launch([3], arguments), *options, code=code
    )


@pytest.mark.parametrize(
    ("body", "message", "detail"),
    [
        (
            "%a = arith.muli %id, %id : i32\n%b = arith.addi %a, %a : i32\n%c = tt.addptr %q, %b : !tt.ptr<i32>, i32\ntt.store %c, %n : !tt.ptr<i32>",
            "out-of-bounds store in tt.store",
            "program (2, 0, 0): 4 bytes at offset 32 of argument 1, which has 32, at line 12",
        ),
        (
            "%a = arith.subi %id, %n : i32\n%b = tt.addptr %p, %a : !tt.ptr<i32>, i32\n%c = tt.load %b : !tt.ptr<i32>",
            "out-of-bounds load in tt.load",
            "offset -4 of argument 0",
        ),
        (
            "%a = tt.bitcast %p : !tt.ptr<i32> -> !tt.ptr<i8>\n%b = tt.addptr %a, %id : !tt.ptr<i8>, i32\n"
            "%c = tt.bitcast %b : !tt.ptr<i8> -> !tt.ptr<i32>\n%d = tt.load %c : !tt.ptr<i32>",
            "misaligned access in tt.load",
            "program (1, 0, 0)",
        ),
        ("%a = arith.remsi %n, %id : i32", "division by zero in arith.remsi", "program (0, 0, 0)"),
        (
            '%a = arith.cmpi sle, %id, %n : i32\ntt.assert %a, "too far" : i1',
            "failed assertion in tt.assert",
            "program (2, 0, 0): too far",
        ),
        (
            f"%a = arith.addi %i, %x : tensor<8xi32>\n%b = tt.gather %x[%a] {{axis = 0 : i32}} : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>\ntt.store %to, %b : {POINTERS}",
            "out-of-bounds index in tt.gather",
            "program (0, 0, 0)",
        ),
    ],
    ids=["store", "load", "misaligned", "division", "assert", "gather"],
)
def test_a_fault_has_its_op_program_and_argument(tool, body, message, detail):
    failure = run(tool, kernel(body))["failure"]
    assert (failure["kind"], failure["message"]) == ("fault", message)
    assert detail in failure["detail"]


def test_uninitialized_shared_memory_is_a_fault_once_it_is_used(tool):
    one = SHARED.format(8)
    read = f"%s = ttg.local_alloc : () -> {one}\n%y = ttg.local_load %s : {one} -> tensor<8xi32>\n"
    assert run(tool, kernel(read, BLOCKED), code=0)["status"] == "passes"
    failure = run(tool, kernel(f"{read}tt.store %to, %y : {POINTERS}", BLOCKED))["failure"]
    assert failure["message"] == "read of uninitialized shared memory in ttg.local_load"


def test_a_run_that_never_ends_is_stopped(tool):
    text = kernel("cf.br ^loop\n^loop:\ncf.br ^loop\n^never:")
    assert run(tool, text, (ONES, ONES, 1), "--timeout", 0.5)["failure"]["kind"] == "hang"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (f"tt.store %qs, %i : {POINTERS}", "two lanes store different values"),
        ("tt.store %q, %id : !tt.ptr<i32>", "two lanes store different values"),
        (
            "%a = arith.constant 40 : i32\n%b = arith.shli %n, %a : i32\ntt.store %q, %b : !tt.ptr<i32>",
            "poison value arises in arith.shli",
        ),
    ],
    ids=["lanes", "programs", "poison"],
)
def test_an_undefined_result_is_no_reference(tool, body, said):
    assert said in run(tool, kernel(body), code=0)["undefined"][0]
    options = ["--oracle", "miscompile", "--pipeline", "cse", "--launch", "launch.json"]
    assert said in tool("k.mlir", *options, code=2).stderr


def test_print(tool):
    text = kernel('tt.print " x: " {hex = false, isSigned = array<i32: 1>} : %x : tensor<8xi32>')
    assert "pid (2, 0, 0) idx (7) x: -1\n" in run(tool, text, (-ONES, ONES, 1), code=0)["printed"]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (
            '%a = tt.elementwise_inline_asm "nop" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %n : i32 -> i32',
            "tt.elementwise_inline_asm",
        ),
        (
            '%a = tt.extern_elementwise %n {libname = "", libpath = "", pure = true, symbol = "system"} : (i32) -> i32',
            "system",
        ),
        ("%a = arith.extsi %n : i32 to i128", "i128"),
        ("tt.call @k(%p, %q, %n) : (!tt.ptr<i32>, !tt.ptr<i32>, i32) -> ()", "recursive"),
    ],
    ids=["op", "function", "type", "recursion"],
)
def test_what_is_not_supported_is_refused_by_name(tool, body, named):
    assert named in run(tool, kernel(body), code=3)["error"]


@pytest.mark.parametrize(
    ("launch", "said"),
    [
        ("{", "not JSON"),
        ("[" * 5000, "nested too deeply"),
        ({"args": []}, "missing value at (root).grid"),
        ({"grid": [0], "args": []}, "grid's numbers"),
        ({"grid": [1], "args": [1]}, "the kernel takes 3"),
        ({"grid": [1], "args": ["in0.npy", "absent.npy", 1]}, "absent.npy"),
        ({"grid": [1], "args": ["in0.npy", "k.mlir", 1]}, "no .npy file"),
        ({"grid": [1], "args": ["in0.npy", "cut.npy", 1]}, "calls for 32 bytes"),
        ({"grid": [1], "args": ["in0.npy", "in1.npy", 1]}, "holds <f4, but the kernel takes i32"),
        ({"grid": [1], "args": ["in0.npy", "in0.npy", 1.5]}, "not an integer of 32 bits"),
        ({"grid": [1], "args": ["in0.npy", "in0.npy", "in0.npy"]}, "takes a scalar"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_launch(tool, launch, said):
    tool.launch([1], [ONES, ONES.astype(np.float32)])
    tool.write("cut.npy", (tool.folder / "in0.npy").read_bytes()[:-1])
    tool.write("launch.json", launch if isinstance(launch, str) else json.dumps(launch))
    assert (
        said
        in tool("run", tool.write("k.mlir", kernel("")), "--launch", "launch.json", code=2).stderr
    )


def test_saving_never_overwrites_the_launchs_own_arrays(tool):
    np.save(tool.folder / "arg0.npy", ONES)
    tool.write("launch.json", json.dumps({"grid": [1], "args": ["arg0.npy", "arg0.npy", 1]}))
    options = ["--launch", "launch.json", "--save", "."]
    assert "is the input" in tool("run", tool.write("k.mlir", kernel("")), *options, code=2).stderr


def test_a_fault_is_reduced_with_its_launch(tool, device):
    folder = ROOT / "corpus/kernels/scatter-add"
    given = json.loads((folder / "launch.json").read_text())
    arguments = [np.load(folder / one) if isinstance(one, str) else one for one in given["args"]]
    arguments[1][...] = 1 << 30
    options = ["--oracle", "fault", "--device", device]
    result = tool.json(
        folder / "kernel.ttir", "-o", "out.mlir", *options, *tool.launch(given["grid"], arguments)
    )
    assert (
        "out-of-bounds load in tt.atomic_rmw"
        in result["failure"]["message"] + result["failure"]["detail"]
    )
    assert result["ops"]["after"] <= 10
    assert json.loads(tool.read("out.launch.json"))["grid"] == [1, 1, 1]
    assert (
        tool.json("run", "out.mlir", "--device", device, code=1)["failure"]["message"]
        == result["failure"]["message"]
    )
