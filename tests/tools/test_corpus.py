"""Every case is reduced on its real compiler."""

import json
import subprocess

import pytest
from driver import CASES, FLAGS, case, crash

NAMES = sorted(path.name for path in CASES.iterdir() if (path / "case.json").exists())
STEADY = [name for name in NAMES if case(name)["kind"] != "hang" and name != "use-after-free"]


def options(name):
    hang = ["--timeout", 0.2] if case(name)["kind"] == "hang" else []
    return [*FLAGS[case(name)["compiler"]], *hang, "--oracle", case(name).get("oracle", "crash")]


def replayed(tool, name):
    """The failure of out.mlir. That of a use after free does not show in every run."""
    for _ in range(20 if name == "use-after-free" else 1):
        process = tool.start("replay", "out.mlir", "--json", *options(name))
        if failure := json.loads(process.communicate()[0])["results"][0]["failure"]:
            return failure
    pytest.fail("the result does not fail")


@pytest.mark.parametrize("name", NAMES)
def test_shrinks_and_keeps_its_failure(tool, name):
    want, before = case(name), crash(name).read_bytes()
    result = tool.json(crash(name), "-o", "out.mlir", *options(name))
    assert result["ops"]["after"] <= want["ops"]
    assert result["passes"]["after"] == want["passes"]
    assert crash(name).read_bytes() == before
    failure = replayed(tool, name)
    assert (failure["kind"], failure["pass"]) == (want["kind"], want["pass"])
    assert want["message"] in (failure["message"] or "")
    assert "module(any(" not in tool.read("out.mlir")


@pytest.mark.parametrize("name", STEADY)
def test_one_fixed_point_for_every_number_of_jobs(tool, name):
    tool(crash(name), "-o", "one.mlir", "-j", 1, *options(name))
    tool(crash(name), "-o", "five.mlir", "-j", 5, *options(name))
    tool("one.mlir", "-o", "again.mlir", *options(name))
    assert tool.read("one.mlir") == tool.read("five.mlir") == tool.read("again.mlir")


@pytest.mark.parametrize("name", ["histogram-equalizer", "quantized-gemm", "radix-sort"])
def test_mlir_opt_itself_fails_on_the_result(tool, name):
    tool(crash(name), "-o", "out.mlir")
    command = ["mlir-opt-22", "--run-reproducer", tool.folder / "out.mlir"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0
    assert case(name)["message"] in done.stderr


def test_the_pass_that_leaves_a_stray_cast_stays(tool):
    result = tool.json(crash("causal-conv-update"), "-o", "out.mlir")
    assert "tritonamdgpu-canonicalize-pointers" in result["pipeline"]
    assert "unrealized_conversion_cast" not in tool.read("out.mlir")


def test_the_passes_that_the_original_needed_are_reported(tool):
    result = tool.json(crash("radix-sort"), "-o", "out.mlir")
    assert result["needed_passes"] == ["canonicalize", "promote-buffers-to-stack"]
