"""The commands with `--device simt`."""

import importlib
import subprocess

import numpy as np
import pytest
from driver import NEWEST, ROOT, TORCH, TRITON

KERNELS = ROOT / "corpus/kernels"
# Triton 3.6.0 lowers its reduction wrongly, and 3.9.0 rightly.
PATCH_SUMS = ROOT / "corpus/lowering/patch-sums.ttir"
ORACLE = ["--oracle", "miscompile", "--device", "simt"]
TARGETS = ["cuda:80", "cuda:90", "hip:gfx90a", "hip:gfx942", "hip:gfx950", "hip:gfx1100"]


def run(name, target, *more):
    files = [KERNELS / name / "kernel.ttir", "--launch", KERNELS / name / "launch.json"]
    return ["run", *files, "--device", "simt", "--target", target, *more]


def failures(tool, paths, python):
    inputs = tool.json("triage", *paths, *ORACLE, "--python", python)["inputs"]
    assert len(inputs) == len(paths)
    return {
        one["path"]: one["replays"] for one in inputs if one["replays"][0]["status"] != "passes"
    }


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", ["attention", "matmul", "sort-histogram"])
def test_a_kernel_gives_the_results_of_an_h100(tool, name, target):
    result = tool.json(*run(name, target, "--save", "out"))
    assert result["emulation"]["steps"] > 0
    wanted = list((KERNELS / name).glob("want*.npy"))
    assert wanted
    for path in wanted:
        got = np.load(tool.folder / "out" / path.name.replace("want", "arg"))
        np.testing.assert_allclose(got, np.load(path), 4e-3, 4e-3)


@pytest.mark.parametrize("target", ["cuda:90", "hip:gfx950"])
def test_random_kernels_raise_no_alarm(tool, monkeypatch, target):
    monkeypatch.syspath_prepend(ROOT / "scripts/benchmarks")
    kernel = importlib.import_module("random_kernels").Kernel
    paths = [kernel(seed, target).write(tool.folder / f"k{seed}") for seed in range(25)]
    assert failures(tool, paths, NEWEST) == {}


@pytest.mark.parametrize("target", ["cuda:90", "hip:gfx942"])
def test_each_part_of_the_lowering_raises_no_alarm(tool, target):
    script = ROOT / "tests/tools/lowered_kernels.py"
    subprocess.run([NEWEST, script, tool.folder, target], check=True, capture_output=True)
    # Triton's conversions in software are inexact at the edges of fp8.
    paths = sorted(set(tool.folder.glob("*.ttir")) - set(tool.folder.glob("convert*")))[::4]
    assert len(paths) > 20
    for path in paths:
        text = path.read_text()
        options = "".join(f" --compile-option {one}" for one in text.split("\n")[0].split()[1:])
        path.write_text(f"{text}\n// tri-reduce: --target {target}{options}\n")
    assert failures(tool, paths, NEWEST) == {}


@pytest.mark.parametrize("device", ["simt", "simt-o3"])
def test_the_op_with_the_wrong_lowering_is_blamed(tool, device):
    oracle = ["--oracle", "miscompile", "--device", device]
    failure = tool.failure(PATCH_SUMS, *oracle)
    assert (failure["kind"], failure["op"]) == ("wrong-result", "tt.reduce")
    assert "lane" in failure["detail"]
    tool("replay", PATCH_SUMS, *oracle, "--python", NEWEST)


@pytest.mark.parametrize("shape", ["16x16", "2x16x16"])
def test_a_layout_that_triton_prints_and_cannot_parse_is_emulated(tool, shape):
    tool.write(
        "k.ttir",
        f"""tt.func public @f(%in: !tt.ptr<f16>, %out: !tt.ptr<f32>) {{
          %from = tt.splat %in : !tt.ptr<f16> -> tensor<{shape}x!tt.ptr<f16>>
          %x = tt.load %from : tensor<{shape}x!tt.ptr<f16>>
          %zero = arith.constant dense<0.0> : tensor<{shape}xf32>
          %y = tt.dot %x, %x, %zero : tensor<{shape}xf16> * tensor<{shape}xf16> -> tensor<{shape}xf32>
          %to = tt.splat %out : !tt.ptr<f32> -> tensor<{shape}x!tt.ptr<f32>>
          tt.store %to, %y : tensor<{shape}x!tt.ptr<f32>>
          tt.return
        }}""",
    )
    one_warp = ["--target", "hip:gfx1100", "--compile-option", "num_warps=1", "--python", NEWEST]
    tool("replay", "k.ttir", *ORACLE, *one_warp)


def test_the_cpu_does_not_see_that_bug(tool):
    tool("replay", PATCH_SUMS, "--oracle", "miscompile", "--target", "cuda:90")


def test_a_reduced_file_keeps_the_bug_and_its_target(tool):
    options = ["-o", "small.mlir", "--report", "issue.md", "--max-time", "20"]
    result = tool.json(PATCH_SUMS, *ORACLE, *options)
    assert result["ops"]["after"] <= result["ops"]["before"]
    assert "--device simt" in tool.read("issue.md")
    assert tool.failure("small.mlir", *ORACLE)["op"] == "tt.reduce"
    tool("replay", "small.mlir", *ORACLE, "--python", NEWEST)


def test_bisect_names_the_op(tool):
    assert tool.json("bisect", PATCH_SUMS, *ORACLE)["failure"]["op"] == "tt.reduce"


@pytest.mark.parametrize("ending", ["\r\n", "\r"], ids=["crlf", "cr"])
def test_the_recorded_target_survives_other_line_ends(tool, ending):
    tool.write("k.ttir", PATCH_SUMS.read_text().replace("\n", ending))
    assert tool.failure("k.ttir", *ORACLE)["op"] == "tt.reduce"


def test_an_unknown_option_in_the_record_is_bad_input(tool):
    tool.write("k.ttir", PATCH_SUMS.read_text().replace("--compile-option", "--python"))
    assert "// tri-reduce:" in tool("replay", "k.ttir", *ORACLE, code=2).stderr


@pytest.mark.usefixtures("own_cache")
def test_check_blames_the_lowering_in_a_program(tool):
    program = ["--", TORCH, ROOT / "tests/programs/check/pooling.py"]
    tool("check", "--target", "cuda:90", *program)
    options = ["--target", "cuda:90", "--device", "simt", "--max-time", "5"]
    (finding,) = tool.json("check", *options, *program, code=1)["findings"]
    assert (finding["blame"], finding["message"].split()[-1]) == ("compiler", "tt.reduce")


def test_a_store_rechecks_a_bug_in_the_emulator(tool):
    stored = tool.json("triage", PATCH_SUMS, *ORACLE, "--store", "bugs")
    assert [one["kind"] for one in stored["buckets"]] == ["wrong-result"]
    for python, is_fixed in [(TRITON, False), (NEWEST, True)]:
        (bucket,) = tool.json("recheck", "--store", "bugs", "--python", python)["buckets"]
        assert (bucket["state"] == "fixed") == is_fixed


def test_an_access_out_of_bounds_is_a_fault(tool):
    launch = tool.launch([1], [np.zeros(255, "i4"), np.zeros(16, "i4")])
    command = ["run", PATCH_SUMS, "--device", "simt", "--python", NEWEST, *launch]
    failure = tool.json(*command, code=1)["failure"]
    assert (failure["kind"], failure["op"]) == ("fault", "tt.load")


def test_an_endless_loop_is_stopped(tool):
    tool.write(
        "k.ttir",
        """tt.func public @f(%flag: !tt.ptr<i32>) {
          scf.while : () -> () {
            %zero = arith.constant 0 : i32
            %seen = tt.load %flag {isVolatile = true} : !tt.ptr<i32>
            %waits = arith.cmpi eq, %seen, %zero : i32
            scf.condition(%waits)
          } do {
            scf.yield
          }
          tt.return
        }""",
    )
    options = ["--device", "simt", "--target", "cuda:90", "--timeout", "2"]
    result = tool.json("run", "k.ttir", *options, *tool.launch([1], [np.zeros(1, "i4")]), code=1)
    assert result["failure"]["kind"] == "hang"


def test_a_large_grid_gives_each_block_its_result(tool):
    rows = np.random.default_rng(0).standard_normal((3000, 100)).astype("f4")
    launch = tool.launch([len(rows)], [rows, 0 * rows, 100])
    options = ["--device", "simt", "--target", "cuda:80", "--save", "out"]
    tool("run", KERNELS / "softmax/kernel.ttir", *launch, *options)
    want = np.exp(rows) / np.exp(rows).sum(1, keepdims=True)
    np.testing.assert_allclose(np.load(tool.folder / "out/arg1.npy"), want, 1e-5)


@pytest.mark.parametrize("target", ["cuda:100", "hip:gfx1200"])
def test_an_unknown_target_is_refused_by_name(tool, target):
    assert target in tool(*run("softmax", target), code=3).stderr


def test_the_fuzzer_emulates_its_mutants(tool):
    seeds = [KERNELS / name / "kernel.ttir" for name in ("argmax-rows", "softmax")]
    result = tool.json("fuzz", *seeds, *ORACLE, "--store", "bugs", "--max-time", "10")
    assert result["tried"] > 0
