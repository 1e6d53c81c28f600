"""The pip package's pytest plugin and its functions."""

import os
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest
import tomllib
from driver import PROGRAM, ROOT, TORCH, TRITON, crash

sys.path.insert(0, str(ROOT / "python"))
import tri_reduce

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["tri_reduce"]
STAND_IN = ["--tri-reduce", "--tri-reduce-target=cuda:90"]


@pytest.fixture(autouse=True)
def package(tool, monkeypatch):
    shutil.copytree(ROOT / "tests/programs/check", tool.folder, dirs_exist_ok=True)
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tool.folder / "cache"))


def run_pytest(tool, *arguments, code):
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "PYTEST_PLUGINS": PLUGIN}
    command = [TORCH, "-m", "pytest", "--tb=short", "--junitxml=junit.xml", *arguments]
    done = subprocess.run(command, cwd=tool.folder, env=environment, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_the_plugin_attaches_each_finding_to_its_test(tool, workers):
    tests = [f"buggy.py::test_{name}" for name in ("store", "stores", "cpu_tensor", "front_end")]
    tests.append("clean.py::test_one_tensor_passed_twice")
    printed = run_pytest(tool, *STAND_IN, *workers, *tests, code=1)
    assert "4 failed, 1 passed" in printed
    assert "launches: 4, not checked: 0, findings: 4" in printed
    cases = {
        case.get("name"): case for case in ET.parse(tool.folder / "junit.xml").iter("testcase")
    }
    for name, said in {
        "store": "argument  target",
        "stores": "race: two lanes",
        "cpu_tensor": "second is a tensor on the CPU",
        "front_end": "1-odd_range.py",
    }.items():
        assert said in cases[f"test_{name}"].find("failure").text
    assert (tool.folder / cases["test_front_end"].find(".//property").get("value")).exists()


def test_the_plugin_fails_a_test_that_passes_only_on_the_reference(tool):
    printed = run_pytest(tool, *STAND_IN, "--tri-reduce-out=found", "miscompiled.py", code=1)
    assert "wrong result after triton-combine" in printed
    assert "wrote     found/1-weigh.py" in printed


def test_the_plugin_and_check_take_the_emulator(tool):
    tool.write("test_claim.py", "def test():\n    import claim\n")
    options = ["--tri-reduce-target=hip:gfx942", "--tri-reduce-device=simt", "test_claim.py"]
    assert "disagree in tt.atomic_cas" in run_pytest(tool, *options, code=1)
    result = tri_reduce.check(
        [TORCH, "claim.py"], target="hip:gfx942", device="simt", cwd=tool.folder
    )
    assert [(one.blame, one.kind) for one in result.findings] == [("compiler", "race")]


def test_the_plugin_does_nothing_unless_asked(tool):
    tool.write(
        "test_quiet.py",
        "import os, sys\ndef test():\n"
        "    assert 'TRI_REDUCE_CAPTURE' not in os.environ\n"
        "    assert {'tri_capture', 'tri_reduce.session', 'tri_reduce.api'}.isdisjoint(sys.modules)\n",
    )
    assert "= tri-reduce =" not in run_pytest(tool, "test_quiet.py", code=0)
    said = run_pytest(tool, "--tri-reduce-target=h100", "test_quiet.py", code=4)
    assert "is not of the form hip:gfx942" in said


def test_the_plugin_never_passes_emptily(tool):
    tool.write("test_idle.py", "def test():\n    pass\n")
    assert "nothing was checked" in run_pytest(tool, *STAND_IN, "test_idle.py", code=3)


def test_check(tool):
    result = tri_reduce.check(
        [TRITON, "bare.py", "out_of_bounds"], target="cuda:90", cwd=tool.folder
    )
    (finding,) = result.findings
    assert (finding.blame, finding.argument, finding.offset) == ("kernel", "index", 4000)
    assert not result.is_clean
    assert tri_reduce.check(
        [TRITON, "bare.py", "repeated"], target="cuda:90", cwd=tool.folder
    ).is_clean
    assert not tri_reduce.check(["true"]).is_clean
    with pytest.raises(TypeError, match="list of words"):
        tri_reduce.check("python main.py")


def test_reduce_and_triage(tool):
    # A file may have the name of an option.
    shutil.copy(crash("mxfp4-linear"), tool.folder / "-q")
    result = tri_reduce.reduce("-q", output="small.mlir", python=TRITON, cwd=tool.folder)
    assert (result.reproducer, result.python) == (tool.folder / "small.mlir", None)
    (diagnosis,) = tri_reduce.triage(result.reproducer, python=TRITON)
    assert (diagnosis.stage, diagnosis.pass_name) == ("pass", result.failure.pass_name)
    with pytest.raises(tri_reduce.Error, match=r"absent\.mlir") as raised:
        tri_reduce.reduce("absent.mlir")
    assert raised.value.exit_code == 2
