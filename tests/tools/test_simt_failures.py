"""Each kind of failure that `--device simt` tells apart, and correct kernels that resemble one."""

import shutil
import subprocess

import numpy as np
import pytest
from driver import NEWEST, ROOT, TORCH, TRITON, with_hook

ORACLE = ["--oracle", "miscompile", "--device", "simt"]
# On Triton 3.6.0, each lane that holds a copy of its one element swaps for itself.
CLAIM_SLOT = ROOT / "corpus/lowering/claim-slot.ttir"
PATCH_SUMS = ROOT / "corpus/lowering/patch-sums.ttir"


@pytest.fixture(scope="module")
def lowered(tmp_path_factory):
    """The folder with the TTIR of lowered_kernels.py."""
    folder = tmp_path_factory.mktemp("lowered")
    script = ROOT / "tests/tools/lowered_kernels.py"
    subprocess.run([TRITON, script, folder, "cuda:90"], check=True, capture_output=True)
    return folder


def test_a_race_is_reduced_and_reported(tool):
    launch = tool.launch([1], [np.zeros(2, "i4")])
    result = tool.json(CLAIM_SLOT, *ORACLE, *launch, "-o", "small.mlir", "--report", "issue.md")
    assert (result["failure"]["kind"], result["failure"]["op"]) == ("race", "tt.atomic_cas")
    assert "shows the race" in tool.read("issue.md")
    assert tool.failure("small.mlir", *ORACLE)["kind"] == "race"
    tool("replay", "small.mlir", *ORACLE, "--python", NEWEST)


def test_a_missing_barrier_is_reported_with_both_source_lines(tool):
    with_hook(tool, (ROOT / "scripts/benchmarks/barrier_hook.py").read_text())
    tool.write(
        "k.ttgir",
        """#rows = #ttg.blocked<{sizePerThread = [1], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
        #runs = #ttg.blocked<{sizePerThread = [4], threadsPerWarp = [32], warpsPerCTA = [4], order = [0]}>
        !buffer = !ttg.memdesc<512xi32, #ttg.swizzled_shared<{vec = 1, perPhase = 1, maxPhase = 1, order = [0]}>, #ttg.shared_memory>
        module attributes {"ttg.num-warps" = 4 : i32, ttg.target = "cuda:90"} {
          tt.func public @without_0(%out: !tt.ptr<i32>) {
            %i = tt.make_range {start = 0 : i32, end = 512 : i32} : tensor<512xi32, #rows>
            %buffer = ttg.local_alloc %i : (tensor<512xi32, #rows>) -> !buffer loc("kernel.py":11:4)
            %j = ttg.local_load %buffer : !buffer -> tensor<512xi32, #runs> loc("kernel.py":12:4)
            %base = tt.splat %out : !tt.ptr<i32> -> tensor<512x!tt.ptr<i32>, #runs>
            %at = tt.addptr %base, %j : tensor<512x!tt.ptr<i32>, #runs>, tensor<512xi32, #runs>
            tt.store %at, %j : tensor<512x!tt.ptr<i32>, #runs>
            tt.return
          }
        }""",
    )
    result = tool.json("k.ttgir", *ORACLE, "--no-reduce", "--report", "issue.md")
    assert result["failure"]["message"] == (
        "no barrier between the write in ttg.local_alloc and the read in ttg.local_load"
    )
    detail = tool.failure("k.ttgir", *ORACLE)["detail"]
    assert "kernel.py:11" in detail
    assert "kernel.py:12" in detail
    assert "racecheck" in tool.read("issue.md")


def test_a_conversion_is_compared_exactly(tool, lowered):
    """For sm_80, Triton rounds a tie of fp8 away from zero, which is within the tolerance."""
    kernel = [lowered / "convert-fp16-fp8e5-rtne.ttir", *ORACLE]
    launch = tool.launch([1], [np.full(1024, 1.125, "f2"), np.zeros(1024, "u1")])
    failure = tool.failure(*kernel, *launch, "--target", "cuda:80")
    assert failure["message"] == "a conversion is inexact in the lowering of tt.fp_to_fp"
    assert "1.125 becomes the f8E5M2 1.25, and should become 1" in failure["detail"]
    tool("replay", *kernel, *launch, "--target", "cuda:90")


def test_a_pass_of_tritons_own_stages_is_blamed_and_not_the_lowering(tool):
    case = ROOT / "corpus/miscompiles/likelihood"
    tool.write("k.ttir", (case / "wrong.mlir").read_text().split("{-#")[0])
    options = ["--launch", case / "launch.json", "--target", "cuda:90"]
    result = tool.json("k.ttir", *ORACLE, *options, "-o", "small.mlir", "--max-time", "8")
    assert result["ops"]["after"] < result["ops"]["before"]
    for failure in (result["failure"], tool.failure("small.mlir", *ORACLE)):
        assert failure["pass"] == "tritongpu-optimize-thread-locality"


@pytest.mark.usefixtures("own_cache")
def test_a_pass_that_lowers_the_precision_is_blamed(tool):
    options = ["--target", "cuda:90", "--device", "simt", "--max-time", "1"]
    program = [TORCH, ROOT / "tests/programs/check/broadcast_product.py"]
    (finding,) = tool.json("check", *options, "--", *program, code=1)["findings"]
    assert "the passes lower the precision" in finding["message"]
    assert tool.failure(finding["reproducer"], *ORACLE)["pass"] == "triton-combine"


def test_a_bug_of_llvms_optimizer_shows_only_after_it(tool, lowered):
    with_hook(
        tool,
        """from triton.backends.nvidia.compiler import CUDABackend as Backend
add_stages = Backend.add_stages
def miscompile(text):
    # Only the optimizer marks a call as a tail call.
    return text.replace(" add i32 ", " sub i32 ") if "tail call" in text else text
def add_wrong_stages(self, stages, options, language):
    add_stages(self, stages, options, language)
    lower = stages["llir"]
    stages["llir"] = lambda *arguments: miscompile(lower(*arguments))
Backend.add_stages = add_wrong_stages
""",
    )
    kernel = [lowered / "reduce-i32-i32-sum-64-4.ttir", "--target", "cuda:80"]
    tool("replay", *kernel, *ORACLE)
    failure = tool.failure(*kernel, "--oracle", "miscompile", "--device", "simt-o3")
    assert failure["message"].endswith("only after LLVM's optimizer")


@pytest.mark.usefixtures("own_cache")
def test_a_program_is_reduced_to_a_script_and_retested_in_the_emulator(tool):
    shutil.copy(ROOT / "tests/programs/check/pooling.py", tool.folder)
    said = tool("--target", "cuda:90", *ORACLE, "--max-time", "3", "--", TORCH, "pooling.py").stdout
    assert "tri-reduce check --target cuda:90 --device simt -- FIXED_PYTHON" in said
    assert "triton.compile" in tool.read("pooling.reduced.py")
    assert tool.failure("pooling.reduced.mlir", *ORACLE)["op"] == "tt.reduce"


def test_lanes_that_store_different_values_to_one_address_get_a_warning(tool):
    tool.write("k.ttir", PATCH_SUMS.read_text().replace("tt.store %15, %14", "tt.store %0, %1"))
    launch = tool.launch([1], [np.zeros(256, "i4"), np.zeros(1, "i4")])
    (warning,) = tool.json("run", "k.ttir", "--device", "simt", *launch)["undefined"]
    assert "a later lane of the same store writes another value" in warning


@pytest.mark.parametrize("target", ["cuda:90", "hip:gfx942"])
def test_blocks_that_wait_for_each_other_get_their_turns(tool, lowered, target):
    def run(name, *arrays):
        options = ["--device", "simt", "--target", target, "--save", "out"]
        tool("run", lowered / f"{name}-i32-i32-i32.ttir", *tool.launch([8], arrays), *options)
        return np.load(tool.folder / "out/arg2.npy").tolist()

    rows, counter = np.arange(1024, dtype="i4").reshape(8, 128), np.zeros(1, "i4")
    assert run("lock", rows, counter, 0 * rows[0]) == rows.sum(0).tolist()
    assert run("grid_barrier", counter, np.zeros(8, "i4"), np.zeros(8, "i4")) == [36] * 8


@pytest.mark.parametrize("target", ["cuda:90", "hip:gfx942"])
def test_combiners_whose_copies_may_differ_raise_no_alarm(tool, lowered, target):
    kernels = [*lowered.glob("moments-*"), *lowered.glob("reduce-fp32-*argmax*")]
    assert len(kernels) == 4
    for kernel in kernels:
        tool("replay", kernel, *ORACLE, "--target", target)


@pytest.mark.parametrize("columns", [128, 256])
def test_amds_ping_pong_schedules_raise_no_alarm(tool, lowered, columns):
    kernel = lowered / f"matmul-fp16-fp16-fp32-nn-256-{columns}-64-num_warps8.ttir"
    tool("replay", kernel, *ORACLE, "--target", "hip:gfx942", "--compile-option", "num_warps=8")


@pytest.mark.usefixtures("own_cache")
def test_a_programs_specialized_warps_are_emulated(tool):
    program = [TORCH, ROOT / "tests/programs/check/specialized.py"]
    result = tool.json("check", "--target", "cuda:90", "--device", "simt", "--", *program)
    assert (result["launches"], result["unchecked"]) == (1, [])


def test_an_integer_comes_back_whole_from_a_pointer(tool):
    tool.write(
        "k.ttir",
        """tt.func public @f(%in: !tt.ptr<i64>, %out: !tt.ptr<i64>) {
          %number = tt.load %in : !tt.ptr<i64>
          %pointer = tt.int_to_ptr %number : i64 -> !tt.ptr<i32>
          %back = tt.ptr_to_int %pointer : !tt.ptr<i32> -> i64
          tt.store %out, %back : !tt.ptr<i64>
          tt.return
        }""",
    )
    launch = tool.launch([1], [np.array([-(2**62) + 5]), np.zeros(1, "i8")])
    tool("replay", "k.ttir", *ORACLE, "--target", "cuda:90", *launch)
