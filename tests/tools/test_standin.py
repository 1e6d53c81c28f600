"""Programs that need a GPU, run with `--target` on a machine that may have none."""

import json
import re
import shutil

import pytest
from driver import NEWEST, ROOT, TORCH, TRITON


@pytest.fixture(autouse=True)
def programs(tool):
    shutil.copytree(ROOT / "tests/programs/standin", tool.folder, dirs_exist_ok=True)
    tool.env["TRITON_CACHE_DIR"] = str(tool.folder / "cache")


def run(tool, target, *command):
    """Runs a program that compiles all its kernels, and returns what was printed."""
    printed = tool("--target", target, "--", *command, code=1).stderr
    assert "does not fail" in printed
    assert "does not fit" not in printed
    return printed


def run_pytest(tool, target, *arguments):
    printed = run(tool, target, TORCH, "-m", "pytest", "-q", "--tb=short", *arguments)
    assert re.search(r"^\d+ passed", printed, re.MULTILINE), printed
    return printed


@pytest.mark.parametrize(
    ("python", "target", "expected"),
    [
        (TRITON, "cuda:86", ["cuda", 86, 32, 101376]),
        (TRITON, "hip:gfx1100", ["hip", "gfx1100", 32, 65536]),
        (NEWEST, "cuda:100", ["cuda", 100, 32, 232448]),
        (NEWEST, "hip:gfx950", ["hip", "gfx950", 64, 163840]),
    ],
    ids=["nvidia", "amd", "newest-nvidia", "newest-amd"],
)
def test_triton_alone_tunes_every_config(tool, python, target, expected):
    printed = run(tool, target, python, "tuned.py")
    assert json.loads(re.search(r"^found (.*)", printed, re.MULTILINE)[1]) == [
        *expected,
        [32, 64, 128],
    ]
    # There is one for each config and one for the winner. An empty grid launches nothing.
    assert re.search(r"4 launches were skipped.*\n.* fill \(4 launches\): .* no tensor", printed)
    assert "are not known" not in printed


def test_an_unknown_architecture_is_given_the_properties_of_its_neighbor(tool):
    printed = run(tool, "hip:gfx1102", TRITON, "tuned.py")
    assert "warning: the properties of hip:gfx1102 are not known" in printed
    assert "has those of hip:gfx1101" in printed


def test_eager_pytorch(tool):
    printed = run_pytest(tool, "cuda:90", "eager.py")
    for warning in (
        "CUDA graphs run once",
        "PyTorch cannot run _scaled_dot_product_flash_attention on the CPU",
        "the program uses cuda:1",
        "the stand-in GPU has no NCCL",
        "the stand-in GPU measures nothing",
    ):
        assert f"warning: {warning}" in printed
    assert re.search(r"warning: .*eager.py:\d+ uses CUDA in a way that the stand-in", printed)


def test_torch_compile(tool):
    tool.env["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
    printed = run_pytest(tool, "cuda:90", "compiled.py")
    assert "warning: torch.compile uses no CUDA graphs" in printed


def test_rocm_and_a_kernel_that_fails_in_a_subprocess_of_inductor(tool):
    tool.env["TORCHINDUCTOR_COMPILE_THREADS"] = "2"
    done = tool(
        "--no-reduce",
        "--emit",
        "python",
        "--json",
        "--target",
        "hip:gfx942",
        "--",
        TORCH,
        "rocm.py",
    )
    assert "on gfx942, pointer ranges [True, False]" in done.stderr
    assert "arange's range must be a power of 2" in json.loads(done.stdout)["failure"]["message"]
