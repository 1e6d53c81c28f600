"""An installed copy, and the project in examples/toy that builds on it."""

import json
import re
import subprocess

import pytest
from driver import ROOT, crash

EXAMPLE = ROOT / "examples/toy"


def run(*command, code=0):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it was installed."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second")


@pytest.fixture(scope="module")
def toy(prefix):
    build = prefix.parent / "toy"
    mlir = re.search(r"^MLIR_DIR:\w+=(.*)", (ROOT / "build/CMakeCache.txt").read_text(), re.M)[1]
    places = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DMLIR_DIR={mlir}"]
    run("cmake", "-S", EXAMPLE, "-B", build, "-G", "Ninja", *places, "-DCMAKE_CXX_FLAGS=-DNDEBUG")
    run("ninja", "-C", build)
    return build


def plugin(toy):
    return [f"--load-{kind}-plugin={toy}/libtoy-plugin.so" for kind in ("dialect", "pass")]


def check(tool, result):
    assert result["failure"]["pass"] == "toy-simplify"
    assert result["ops"]["after"] <= 6
    assert tool.read("out.mlir").count("toy.negate") == 2
    assert "still in use" in tool(*result["replay"].split()[1:], code=1).stdout


def test_an_installed_copy_needs_no_build_folder(tool, prefix):
    run(prefix / "bin/tri-reduce", crash("radix-sort"), "-o", tool.folder / "out.mlir")
    assert "mlir_reproducer" in tool.read("out.mlir")
    assert "/lib/tri-reduce/libtri" in run("ldd", prefix / "lib/tri-reduce/tri-reduce-mlir")
    for program in [prefix / "bin/tri-reduce", *prefix.glob("lib/tri-reduce/tri-reduce-*")]:
        assert str(ROOT / "build") not in run("ldd", program)
    assert "--store" in (prefix / "share/bash-completion/completions/tri-reduce").read_text()


def test_a_reducer_of_the_projects_own(tool, toy):
    output = tool.folder / "out.mlir"
    result = json.loads(run(toy / "toy-reduce", EXAMPLE / "crash.mlir", "-o", output, "--json"))
    assert result["compiler"]["name"].startswith("toy-reduce on MLIR")
    check(tool, result)


@pytest.mark.parametrize("compiler", [[], ["--opt", "mlir-opt-22"]], ids=["builtin", "opt"])
def test_plugins(tool, toy, compiler):
    assert "toy-simplify" in tool(EXAMPLE / "crash.mlir", "-o", "o", *compiler, code=3).stderr
    check(tool, tool.json(EXAMPLE / "crash.mlir", "-o", "out.mlir", *plugin(toy), *compiler))


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--load-pass-plugin=absent.so", "absent.so"),
        ("--load-dialect-plugin=libm.so.6", "entry point not found"),
        ("--worker=true", "TriReduceMain"),
    ],
)
def test_what_cannot_be_loaded(tool, option, said):
    assert said in tool("replay", crash("radix-sort"), option, code=3).stderr
