"""The HIP path: on the real runtime as far as that goes with no GPU, and then on a double."""

import json

import numpy as np
import pytest
from driver import ROOT

MATMUL = ROOT / "corpus/kernels/matmul"
RUN = ["--launch", MATMUL / "launch.json", "--device", "hip"]


@pytest.fixture
def double(tool):
    tool.env["TRITON_LIBHIP_PATH"] = str(ROOT / "build/tests/libfake-hip.so")
    tool.env["FAKE_HIP_LOG"] = str(tool.folder / "launched.json")


def test_with_no_gpu_the_real_runtimes_say_what_is_missing(tool, gpus):
    if gpus:
        pytest.skip("this machine has a GPU")
    assert (
        "the HIP runtime finds no usable AMD GPU (hipError"
        in tool("run", MATMUL / "kernel.ttir", *RUN, code=3).stderr
    )
    assert "CUDA driver" in tool("run", MATMUL / "kernel.ttir", "--device", "cuda", code=3).stderr
    tool.env["TRITON_LIBHIP_PATH"] = "/no/libamdhip64.so"
    assert "there is no HIP runtime" in tool("run", MATMUL / "kernel.ttir", *RUN, code=3).stderr


@pytest.mark.usefixtures("double")
@pytest.mark.parametrize("form", ["kernel.ttir", "gfx942.ttgir"])
def test_arguments_fit_the_layout_of_a_real_code_object(tool, form):
    tool("run", MATMUL / form, *RUN, "--save", "out")
    arrays = [np.load(MATMUL / f"in{index}.npy") for index in range(3)]
    sizes = [f"{array.nbytes} bytes" for array in arrays]
    assert json.loads(tool.read("launched.json")) == {
        "grid": [1, 2, 1],
        "args": [*sizes, 128, 128, 0, 0],
    }
    saved, given = np.load(tool.folder / "out/arg2.npy").tobytes(), arrays[2].tobytes()
    assert saved == bytes([given[0] ^ 255]) + given[1:]


@pytest.mark.usefixtures("double")
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("load", "load error: hipErrorInvalidImage"),
        ("small", "launch needs too much shared memory"),
        ("launch", "launch refused: hipErrorInvalidConfiguration"),
        ("fault", "device fault: hipErrorIllegalAddress"),
        ("queue", "device fault: HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION"),
        ("hang", None),
    ],
)
def test_faults_are_classified(tool, fault, message):
    tool.env["FAKE_HIP_FAULT"] = fault
    failure = tool.json("run", MATMUL / "gfx942.ttgir", *RUN, "--timeout", 1, code=1)["failure"]
    assert (failure["kind"], failure["message"]) == ("fault" if message else "hang", message)


@pytest.mark.usefixtures("double")
def test_a_bad_pointer_argument_and_ir_for_another_gpu(tool):
    launch = tool.launch([1], [np.zeros(4, np.float16), 4096, 0, 128, 128])
    failure = tool.json("run", MATMUL / "kernel.ttir", *launch, "--device", "hip", code=1)[
        "failure"
    ]
    assert (failure["message"], failure["detail"]) == (
        "bad pointer argument",
        "the GPU cannot access argument 1",
    )
    assert "is for cuda:90" in tool("run", MATMUL / "sm90.ttgir", *RUN, code=2).stderr


@pytest.mark.usefixtures("double")
def test_a_gpus_result_is_compared_with_the_cpus(tool):
    failure = tool.failure(MATMUL / "kernel.ttir", *RUN, "--oracle", "miscompile")
    assert (failure["kind"], failure["pass"]) == ("wrong-result", None)
