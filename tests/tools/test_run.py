"""The CPU compiler and the runtimes give the right results, and raise no false alarm."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import NEWEST, ROOT, TRITON
from references import REFERENCES

KERNELS = sorted(path.parent for path in ROOT.glob("corpus/kernels/*/launch.json"))
MEASURED = pytest.mark.parametrize("folder", KERNELS, ids=lambda path: path.name)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The front end's IR for kernels.py, by interpreter."""
    folders = {}

    def of(python):
        if python not in folders:
            folders[python] = tmp_path_factory.mktemp("kernels")
            script = Path(__file__).with_name("kernels.py")
            subprocess.run([python, script, folders[python]], check=True)
        return folders[python]

    return of


def assert_saved(tool, index, want, **tolerance):
    got = np.load(tool.folder / f"out/arg{index}.npy")
    if got.dtype.kind == "f":
        np.testing.assert_allclose(got.ravel(), want.ravel(), **tolerance)
    else:
        np.testing.assert_array_equal(got.ravel(), want.ravel())


def check_against_numpy(tool, path, *options):
    grid, arguments, wanted = REFERENCES[path.stem]
    assert not tool.json("run", path, *tool.launch(grid, arguments), "--save", "out", *options)[
        "undefined"
    ]
    for index, want in wanted.items():
        assert_saved(tool, index, want, rtol=2e-6, atol=2e-6)


@pytest.mark.parametrize("name", REFERENCES)
def test_agrees_with_numpy(tool, written, name, device):
    check_against_numpy(tool, written(TRITON) / f"{name}.ttir", "--device", device)


@pytest.mark.parametrize("name", [name for name in REFERENCES if name != "block_pointers"])
def test_the_newest_tritons_ir_agrees_with_numpy(tool, written, name):
    check_against_numpy(tool, written(NEWEST) / f"{name}.ttir", "--python", NEWEST)


@MEASURED
@pytest.mark.parametrize("form", ["kernel.ttir", "sm90.ttgir", "gfx942.ttgir"])
def test_leaves_what_an_h100_left(tool, folder, form, device):
    if (device, form) in [("cuda", "gfx942.ttgir"), ("hip", "sm90.ttgir")]:
        pytest.skip("this IR is for the other vendor's GPUs")
    tool(
        "run",
        folder / form,
        "--launch",
        folder / "launch.json",
        "--save",
        "out",
        "--device",
        device,
    )
    wanted = list(folder.glob("want*.npy"))
    assert wanted
    for path in wanted:
        assert_saved(tool, path.stem[4:], np.load(path), rtol=5e-3, atol=2e-3)


@MEASURED
@pytest.mark.parametrize("target", ["cuda:90", "hip:gfx942"])
def test_no_false_alarm_on_real_kernels(tool, folder, target):
    launch = ["--launch", folder / "launch.json"]
    done = tool(
        "replay", folder / "kernel.ttir", "--target", target, "--oracle", "miscompile", *launch
    )
    assert "the same before and after" in done.stdout


@pytest.mark.parametrize(
    ("name", "target", "python"),
    [
        *((name, target, TRITON) for name in REFERENCES for target in ("cuda:90", "hip:gfx950")),
        *(("descriptor_matmul", one, TRITON) for one in ("cuda:80", "cuda:100", "hip:gfx1100")),
        *(("descriptor_matmul", one, NEWEST) for one in ("cuda:90", "cuda:100", "hip:gfx942")),
    ],
    ids=lambda value: value.parts[-3] if isinstance(value, Path) else value,
)
def test_no_false_alarm_on_each_family_of_ops(tool, written, name, target, python):
    options = ["--target", target, "--python", python, *tool.launch(*REFERENCES[name][:2])]
    done = tool("replay", written(python) / f"{name}.ttir", "--oracle", "miscompile", *options)
    assert "the same before and after" in done.stdout


@MEASURED
def test_a_gpu_agrees_with_the_cpu_on_a_seeded_launch(tool, folder, device):
    target = ["--target", "cuda:80"] if device == "cpu" else []
    done = tool(
        "replay", folder / "kernel.ttir", "--oracle", "miscompile", "--device", device, *target
    )
    assert "the same before and after" in done.stdout


def test_a_seeded_launch_is_repeatable_and_can_be_saved(tool):
    kernel = ROOT / "corpus/kernels/softmax/kernel.ttir"
    for folder, seed in [("a", 1), ("b", 1), ("c", 2)]:
        tool("run", kernel, "--save", folder, "--seed", seed)
    tool("run", kernel, "--save", "d", "--launch", "a/seeded.launch.json")
    a, b, c, d = ((tool.folder / folder / "arg1.npy").read_bytes() for folder in "abcd")
    assert a == b == d != c
