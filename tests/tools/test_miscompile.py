import json
import subprocess

import numpy as np
import pytest
from driver import ROOT, reproducer

CASES = ROOT / "corpus/miscompiles"
ORACLE = ["--oracle", "miscompile"]


def inputs(name):
    launch = CASES / name / "launch.json"
    return [
        CASES / name / "wrong.mlir",
        *ORACLE,
        *(["--launch", launch] if launch.exists() else []),
    ]


def culprit(name):
    return json.loads((CASES / name / "case.json").read_text())["pass"]


@pytest.mark.parametrize("name", ["likelihood", "pairwise-energy"])
def test_a_kernel_is_reduced_and_is_still_wrong(tool, name, gpus):
    result = tool.json(*inputs(name), "-o", "out.mlir")
    assert (result["failure"]["pass"], result["passes"]["after"]) == (culprit(name), 1)
    assert result["ops"]["after"] <= 30
    assert "tri." not in tool.read("out.mlir")
    assert not tool.json("run", "out.mlir")["undefined"]
    for device in ["cpu", *(one for one in gpus if one == "cuda")]:
        assert tool.failure("out.mlir", *ORACLE, "--device", device)["message"] == "values differ"


def printed_by_mlir_runner(path, *passes):
    lowering = [
        "--lower-affine",
        "--convert-scf-to-cf",
        "--convert-vector-to-llvm",
        "--convert-to-llvm",
        "--reconcile-unrealized-casts",
    ]
    compiled = subprocess.check_output(["mlir-opt-22", path, *passes])
    lowered = subprocess.check_output(["mlir-opt-22", *lowering], input=compiled)
    library = "-shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so.22.1"
    return subprocess.check_output(
        ["mlir-runner-22", "-e", "main", "-entry-point-result=void", library], input=lowered
    )


@pytest.mark.parametrize("name", ["collatz-stats", "sales-ledger"])
def test_a_program_is_reduced_and_mlir_runner_shows_the_difference(tool, name):
    result = tool.json(*inputs(name), "-o", "out.mlir")
    assert (result["failure"]["pass"], result["passes"]["after"]) == (culprit(name), 1)
    assert result["ops"]["after"] <= 25
    path = tool.folder / "out.mlir"
    assert printed_by_mlir_runner(path) != printed_by_mlir_runner(path, "--run-reproducer")


def test_bisect_names_the_first_pass_and_the_first_element(tool):
    failure = tool.json("bisect", *inputs("pairwise-energy"))["failure"]
    assert failure["pass"] == "triton-combine"
    assert failure["detail"].startswith("in argument 3, element 0 is ")


def test_a_seeded_launch_finds_it_too(tool):
    assert tool.failure(CASES / "pairwise-energy/wrong.mlir", *ORACLE)["pass"] == "triton-combine"


def test_reassociation_is_no_miscompile_even_where_sums_cancel(tool):
    # With a sum in the loop the pass is right, but adds in another order.
    text = (CASES / "likelihood/wrong.mlir").read_text()
    tool.write(
        "sum.mlir",
        text.replace("arith.mulf %arg6, %28", "arith.addf %arg6, %28").replace(
            "(%arg6 = %cst_0)", "(%arg6 = %cst_1)"
        ),
    )
    half = np.random.default_rng(0).uniform(1e3, 1e4, (32, 128)).astype(np.float32)
    data = np.concatenate([half, -half[:, ::-1]])
    launch = tool.launch(
        [1], [data, np.ones(32, np.float32), np.zeros(32, np.float32), np.zeros(1, np.float32), 2]
    )
    assert "the same before and after" in tool("replay", "sum.mlir", *ORACLE, *launch).stdout


def main(body):
    return f"func.func @main() {{\n%i = arith.constant 4 : index\n%z = arith.constant 0 : i32\n{body}\nreturn\n}}"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "%m = memref.alloc() : memref<8xi32>\n%v = memref.load %m[%i] : memref<8xi32>\nvector.print %v : i32",
            "uninitialized",
        ),
        (
            "%m = memref.alloca() : memref<8x2xi32>\n%o = arith.constant 0 : index\nmemref.store %z, %m[%o, %i] : memref<8x2xi32>",
            "failed assertion",
        ),
        (
            "%m = memref.alloc() : memref<8xi32>\nmemref.dealloc %m : memref<8xi32>\nmemref.store %z, %m[%i] : memref<8xi32>",
            "use after free",
        ),
        (
            "%m = memref.alloc() : memref<8xi32>\nmemref.store %z, %m[%i] : memref<8xi32>\n%v = memref.load %m[%i] : memref<8xi32>\n"
            "%q = arith.divsi %v, %v : i32\nvector.print %q : i32".replace("%v, %v", "%z, %v"),
            "division by zero",
        ),
    ],
    ids=["uninitialized", "outside-a-dimension", "freed", "division"],
)
def test_an_undefined_program_is_no_reference(tool, body, said):
    assert (
        said in tool(tool.write("in.mlir", reproducer(main(body), "cse")), *ORACLE, code=2).stderr
    )


def test_tensors_floats_and_a_returned_value(tool):
    text = """func.func @main() -> i32 {
      %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.5]]> : tensor<2x2xf32>
      %b = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
      %i = arith.constant 1 : index
      %v = tensor.extract %b[%i, %i] : tensor<2x2xf32>
      vector.print %v : f32
      %r = arith.fptosi %v : f32 to i32
      return %r : i32
    }"""
    assert tool("run", tool.write("in.mlir", text)).stdout == "30.7500000\nreturned 30\n"


def test_a_program_gets_nothing_of_the_system(tool):
    text = "func.func private @unlink(i32)\n" + main("call @unlink(%z) : (i32) -> ()")
    assert "external symbol unlink" in tool("run", tool.write("in.mlir", text), code=3).stderr
