"""The table by release, the wheels that it installs, and the hint of which release wrote IR."""

import shutil
import socket
import subprocess
import zipfile

import pytest
from driver import CASES, HOME, NEWEST, OLD, TRITON, crash
from programs import PRELUDE

pytestmark = pytest.mark.usefixtures("own_cache")
SELECT = PRELUDE + "@triton.jit\ndef k(p, q, c):\n    tl.store(p if c else q, 1.0)\nbuild(k)\n"
LOG = CASES / "spectral-norm-scale/crash.log"
HIDES_LINKER = """import pathlib
is_file = pathlib.Path.is_file
pathlib.Path.is_file = lambda path: path.name != "ld.lld" and is_file(path)
"""


def table(result):
    return {row["version"]: row["status"] for row in result["releases"]}


def log_of(tool, script, **variables):
    tool.write("k.py", script)
    done = subprocess.run(
        [TRITON, "k.py"], cwd=tool.folder, env={**tool.env, **variables}, capture_output=True
    )
    return tool.write("crash.log", done.stderr)


def test_the_source_goes_to_each_release_and_a_broken_one_stops_no_other(tool):
    tool.write("k.py", SELECT)
    others = ["--python", NEWEST, "--python", "missing/python", "--python", OLD]
    result = tool.json("explain", *others, "--", TRITON, "k.py")
    assert table(result) == {
        "3.2.0": "passes",
        "3.6.0": "fails",
        "3.9.0": "passes",
        None: "cannot-run",
    }
    assert (result["introduced_in"], result["fixed_in"]) == ("3.6.0", "3.9.0")
    assert {row["given"] for row in result["releases"]} == {"the Python source", None}
    assert "no Python interpreter" in result["releases"][-1]["reason"]


@pytest.mark.parametrize(
    ("name", "status"), [("spectral-norm-scale", "passes"), ("quantize-transpose", "fails")]
)
def test_a_log_goes_through_the_newest_release_s_own_pipeline(tool, name, status):
    log = CASES / name / "crash.log"
    result = tool.json("explain", log, "--python", TRITON, "--python", NEWEST, "--python", OLD)
    assert table(result) == {"3.6.0": "fails", "3.9.0": status, None: "cannot-run"}
    assert "own pipeline" in result["releases"][1]["given"]


def test_a_pass_that_has_nothing_to_do_with_the_failure_does_not_block_the_answer(tool):
    passes = "triton-rewrite-tensor-pointer,tritonamdgpu-canonicalize-pointers"
    pythons = ["--python", TRITON, "--python", NEWEST]
    result = tool.json("explain", crash("quantize-transpose"), "--pipeline", passes, *pythons)
    assert table(result) == {"3.6.0": "fails", "3.9.0": "fails"}
    assert "reduced IR" in result["releases"][1]["given"]


def test_a_log_of_dumps_gives_its_earliest_ir(tool):
    log = log_of(tool, SELECT, MLIR_ENABLE_DUMP="1")
    said = tool("explain", log, "--python", TRITON, "--python", NEWEST).stdout
    assert "3.9.0 passes" in said
    assert "middle of a compilation" not in said


@pytest.mark.parametrize("pythons", [(TRITON, NEWEST), (NEWEST, TRITON)])
def test_each_row_of_replay_is_about_the_same_reproducer(tool, pythons):
    """The newest release has fixed the first, and still fails on the second."""
    for name in ("causal-conv-update", "quantize-transpose"):
        tool(crash(name), "-o", f"{name}.mlir", "--no-finds")
    both = tool.read("causal-conv-update.mlir") + tool.read("quantize-transpose.mlir")
    tool.write("both.log", "first\n" + both)
    arguments = [word for python in pythons for word in ("--python", python)]
    results = tool.json("replay", "both.log", *arguments, code=1)["results"]
    passes = [(one["failure"] or {}).get("pass") for one in results]
    if pythons[0] == TRITON:
        assert passes == ["tritonamdgpu-convert-buffer-ops", None]
    else:
        assert passes == ["tritonamdgpu-canonicalize-pointers"] * 2


@pytest.mark.parametrize(
    ("fault", "row"),
    [
        (
            "[ $1 = --version ] && exit; echo 'ld.lld: error: unknown abi version'",
            "passes, but it was not linked",
        ),
        (None, "cannot run: "),
    ],
    ids=["old", "missing"],
)
def test_the_machine_s_linker_is_not_held_against_a_release(tool, fault, row):
    """Triton 3.2 asks for the linker's version before it compiles, and links with it at the end."""
    if fault:
        linker = tool.script("ld.lld", f"{fault} >&2; exit 1")
        tool.env["TRITON_HIP_LLD_PATH"] = str(linker)
    tool.write("site/sitecustomize.py", "" if fault else HIDES_LINKER)
    python = tool.script("python", f'PYTHONPATH={tool.folder / "site"} exec {OLD} "$@"')
    tool.write("k.py", SELECT)
    said = tool("explain", "--python", python, "--", TRITON, "k.py").stdout
    assert f"3.2.0 {row}" in said
    assert "ld.lld" in said


def test_a_release_that_lacks_a_feature_of_the_source_says_that(tool):
    tool.write(
        "k.py",
        PRELUDE + "@triton.jit\ndef k(both, c):\n    tl.store(both[0] if c else both[1], 1.0)\n"
        "source = triton.compiler.ASTSource(k, {'both': ('*fp32', '*fp32'), 'c': 'i1'}, {},\n"
        "    {(0, 0): [['tt.pointer_range', 32]]})\n"
        "triton.compile(source, target=GPUTarget('hip', 'gfx942', 64))\n",
    )
    old = tool.json("explain", "--python", OLD, "--", TRITON, "k.py")["releases"][0]
    assert (old["version"], old["status"]) == ("3.2.0", "cannot-run")
    assert "the script does not load there" in old["reason"]


def test_triage_advises_explain(tool):
    assert "tri-reduce explain LOG" in tool("triage", LOG, "--no-replay").stdout


def test_another_release_s_syntax_or_passes_get_a_hint(tool):
    said = tool("replay", LOG, "--python", NEWEST, code=3).stderr
    assert "looks like the output of Triton 3.4 to 3.8" in said
    old = crash("quantize-transpose").read_text().replace("ttg.", "triton_gpu.")
    said = tool("replay", tool.write("old.mlir", old), "--pipeline", "cse", code=2).stderr
    assert "Triton 3.2 or older, since it has `triton_gpu.`" in said


def wheel(folder, name, version, files):
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in {
            **files,
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }.items():
            archive.writestr(path, text)


@pytest.fixture
def index(tool):
    """The user's own index. Its small wheels lead to the real releases that set-up installed."""
    folder = tool.folder / "index"
    folder.mkdir()
    wheel(folder, "setuptools", "80.0", {})
    for version, python in {"3.6.0": TRITON, "3.9.0": NEWEST, "3.12.1": NEWEST}.items():
        (packages,) = python.parents[1].glob("lib/*/site-packages")
        wheel(folder, "triton", version, {"real.pth": f"{packages}\n"})
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
    tool.env.update(settings, TRI_REDUCE_HOME=str(tool.folder / "home"))
    return folder


def test_releases_are_installed_once_and_only_when_asked(tool, index):
    tool("explain", LOG)
    assert not (tool.folder / "home/releases").exists()
    said = tool("explain", LOG, "--releases", "3.9.0,3.7.1,3.6.0", "-q")
    assert "installing Triton 3.7.1, 3.9.0 into" in said.stderr
    assert "484 MB to download" in said.stderr
    assert "3.7.1 cannot run: it cannot be installed: the package index has no such" in said.stdout
    assert "it is fixed in 3.9.0" in said.stdout
    assert len([*(tool.folder / "home/releases").iterdir()]) == 1
    shutil.rmtree(index)
    again = tool("explain", LOG, "--releases", "3.9.0")
    assert "installing" not in again.stderr
    assert "3.9.0 passes" in again.stdout


@pytest.mark.usefixtures("index")
def test_all_takes_in_a_release_that_is_newer_than_the_tool(tool):
    said = tool("explain", LOG, "--releases", "all").stderr
    assert "3.8.0, 3.9.0, 3.12.1 into" in said


@pytest.mark.usefixtures("index")
def test_a_log_of_another_release_finds_the_one_that_fails(tool):
    tool.env["VIRTUAL_ENV"] = str(HOME / "triton-newest")
    result = tool.json("explain", LOG, "--releases", "3.6.0,3.9.0")
    assert result["compiler"]["name"] == "Triton 3.6.0"
    assert table(result) == {"3.6.0": "fails", "3.9.0": "passes"}


def test_offline_each_row_says_so(tool):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/simple"
        settings = {"PIP_INDEX_URL": url, "PIP_RETRIES": "1", "PIP_FIND_LINKS": "", "no_proxy": "*"}
        tool.env.update(settings, TRI_REDUCE_HOME=str(tool.folder / "home"))
        result = tool.json("explain", LOG, "--releases", "3.8.0,3.9.0")
    assert table(result) == {"3.6.0": "fails", "3.8.0": "cannot-run", "3.9.0": "cannot-run"}
    assert all("cannot be reached" in row["reason"] for row in result["releases"][1:])
    assert result["workarounds"]


def test_an_interpreter_without_pip_uses_uv(tool, index):
    subprocess.run([TRITON, "-m", "venv", "--without-pip", tool.folder / "bare"], check=True)
    (packages,) = (tool.folder / "bare").glob("lib/*/site-packages")
    (real,) = TRITON.parents[1].glob("lib/*/site-packages")
    (packages / "triton").symlink_to(real / "triton")
    arguments = ["explain", LOG, "--python", "bare/bin/python", "--releases", "3.9.0"]
    tool.env["PATH"] = "/usr/bin:/bin"
    assert "no pip, and there is no uv" in tool.json(*arguments)["releases"][1]["reason"]
    tool.write("uv.toml", f'no-index = true\nfind-links = ["{index}"]\nno-cache = true\n')
    tool.env["PATH"] += f":{HOME / 'tools/bin'}"
    assert table(tool.json(*arguments)) == {"3.6.0": "fails", "3.9.0": "passes"}
