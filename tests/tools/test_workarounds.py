"""The workarounds of `tri-reduce explain`, and the modules that make them."""

import re
import subprocess

import pytest
from driver import CASES, NEWEST, ROOT, TORCH, TRITON
from programs import PRELUDE

pytestmark = pytest.mark.usefixtures("own_cache")
LAUNCHES = ROOT / "tests/programs/explain/launches.py"
FLATTENED = """
@triton.jit
def {name}(p, q, c):
    for tile in tl.range(0, tl.program_id(0), flatten=True):
        value = 0.5
        for _ in range(tl.program_id(1)):
            value = value * (2.0 - value)
        tl.store(p + tile, value)
{rest}
"""
# On a cluster, this fails in triton-nvidia-gpu-plan-cta.
CHAINED_DOTS = """    x = tl.zeros((16, 16), tl.float32)
    print("", tl.dot(tl.dot(x, x), x))
"""


def flattened(name, more="", num_ctas=1):
    build = f'build({name}, GPUTarget("cuda", 90, 32), num_ctas={num_ctas})'
    return PRELUDE + FLATTENED.format(name=name, rest=more + build)


def run_with_module(tool, script, python=TRITON):
    code = f"import workaround, runpy; runpy.run_path({str(script)!r}, run_name='__main__')"
    return subprocess.run(
        [python, "-c", code], cwd=tool.folder, env=tool.env, capture_output=True, text=True
    )


def explain(tool, *arguments):
    return tool.json("explain", "--workaround", "workaround.py", *arguments)


def explain_launch(tool, function, *options):
    return explain(tool, "--target", "cuda:86", *options, "--", TORCH, LAUNCHES, function)


def test_a_loop_attribute_comes_with_its_line_and_is_limited_to_its_kernel_and_release(tool):
    first = flattened("first")
    tool.write("k.py", first)
    result = explain(tool, "--", TRITON, "k.py")
    line = 1 + next(i for i, text in enumerate(first.split("\n")) if "flatten" in text)
    assert result["workarounds"][0]["text"] == f"set flatten=False in tl.range, at k.py:{line}"
    assert "leave out the pass tritongpu-fuse-nested-loops" in result["workarounds"][1]["text"]
    assert "not checked: there is no launch" in result["workarounds"][0]["verified"]
    assert run_with_module(tool, "k.py").returncode == 0
    assert [*(tool.folder / "cache").rglob("first.cubin")]

    assert "does nothing on 3.9.0" in run_with_module(tool, "k.py", NEWEST).stderr
    tool.write("other.py", flattened("second"))
    assert run_with_module(tool, "other.py").returncode != 0
    # The program may rely on that module, so one for another kernel does not replace it.
    module = tool.read("workaround.py")
    said = tool("explain", "--workaround", "workaround.py", "--", TRITON, "other.py", code=2)
    assert "works around another failure" in said.stderr
    assert tool.read("workaround.py") == module
    assert explain(tool, "--", TRITON, "k.py")["workaround_file"] == "workaround.py"


@pytest.mark.parametrize(
    "setting", ['os.environ["AMDGCN_USE_BUFFER_OPS"] = "1"', "triton.knobs.amd.use_buffer_ops = 1"]
)
def test_a_setting_holds_though_the_program_sets_it_and_is_put_back(tool, setting):
    tool.write(
        "k.py",
        f"{PRELUDE}import os\n{setting}\n@triton.jit\ndef k(p, q, c):\n"
        "    tl.store(p if c else q, 1.0)\nbuild(k)\nassert triton.knobs.amd.use_buffer_ops\n",
    )
    result = explain(tool, "--", TRITON, "k.py")
    assert result["workarounds"][0]["text"].startswith("set AMDGCN_USE_BUFFER_OPS=0")
    assert run_with_module(tool, "k.py").returncode == 0


def test_two_bugs_in_one_kernel_take_a_pair(tool):
    tool.write("k.py", flattened("k", CHAINED_DOTS, num_ctas=2))
    (only,) = explain(tool, "--", TRITON, "k.py")["workarounds"]
    assert "num_ctas=1" in only["text"]
    assert "flatten=False" in only["text"]
    assert run_with_module(tool, "k.py").returncode == 0


@pytest.mark.parametrize(
    ("name", "change"),
    [("spectral-norm-scale", "flatten=False"), ("quantize-transpose", "AMDGCN_USE_BUFFER_OPS=0")],
)
def test_a_log_alone_gives_a_module_that_unblocks_its_program(tool, name, change):
    result = explain(tool, CASES / name / "crash.log")
    assert change in result["workarounds"][0]["text"]
    assert "binary" in result["workarounds"][0]["verified"]
    assert run_with_module(tool, CASES / name / "kernel.py").returncode == 0


def test_leaving_out_a_pass_is_the_last_resort(tool):
    script = CASES / "int8-affinity-matmul/kernel.py"
    last = explain(tool, "--no-rerun", "--", TRITON, script)["workarounds"][-1]
    assert last["text"].startswith("leave out the pass tritongpu-remove-layout-conversions: ")
    assert "--no-rerun" in last["verified"]
    line = last["text"].partition(": ")[2]
    tool.write("workaround.py", f"import triton\n{line}\n")
    assert run_with_module(tool, script).returncode == 0


def test_a_launch_is_checked_and_a_program_that_never_ends_is_stopped(tool):
    workarounds = explain_launch(tool, "flattened_for_ever")["workarounds"]
    assert [one["results_checked"] for one in workarounds] == [True, True]


def test_a_module_holds_under_torch_compile_which_has_subprocesses(tool):
    first = explain_launch(tool, "flattened_and_compiled", "--no-rerun")["workarounds"][0]
    assert first["text"] == "set flatten=False in tl.range"
    tool.env["TORCHINDUCTOR_COMPILE_THREADS"] = "2"
    start = (
        "from torch._inductor import config\nimport workaround\n"
        "assert (config.compile_threads, config.fx_graph_cache) == (1, False)\n"
    )
    tool.write("main.py", start + LAUNCHES.read_text())
    command = ["--target", "cuda:86", "--", TORCH, "main.py", "flattened_and_compiled"]
    assert tool.json("check", *command)["launches"] == 1


def test_results_that_cannot_be_checked_say_why(tool):
    first = explain_launch(tool, "flattened_and_out_of_bounds")["workarounds"][0]
    assert not first["results_checked"]
    assert "out-of-bounds store" in first["verified"]


def test_an_autotuner_keeps_the_configs_that_work(tool):
    (only,) = explain_launch(tool, "tuned")["workarounds"]
    assert [f"BLOCK={size}," in only["text"] for size in (32, 64, 128)] == [True, False, True]
    assert only["results_checked"]


def test_a_wrong_result_is_mended_by_leaving_out_its_pattern(tool):
    program = ROOT / "tests/programs/check/miscompiled.py"
    result = explain(tool, "--target", "cuda:90", "--max-time", "8", "--", TORCH, program)
    assert "CombineBroadcastMulReducePattern" in result["workarounds"][0]["text"]
    assert result["workarounds"][0]["results_checked"]
    tool.write("main.py", "import workaround\n" + program.read_text())
    assert tool.json("check", "--target", "cuda:90", "--", TORCH, "main.py")["launches"] == 1


@pytest.mark.parametrize(
    ("function", "resource", "change", "has_module"),
    [
        ("too_many_stages", "shared memory", "set num_stages=4 ", True),
        ("too_large_a_tile", "shared memory", "set BLOCK_K=256 ", False),
        ("too_many_threads", "threads", "set num_warps=32 ", True),
    ],
)
def test_the_nearest_config_that_fits(tool, function, resource, change, has_module):
    result = explain_launch(tool, function)
    assert (result["failure"]["kind"], result["failure"]["message"]) == (
        "out-of-resources",
        resource,
    )
    needed, limit = map(int, re.findall(r"\d+", result["failure"]["detail"]))
    assert needed > limit == {"shared memory": 101376, "threads": 1024}[resource]
    assert result["workarounds"][0]["text"].startswith(change)
    assert "launches.py:" in result["workarounds"][0]["text"]
    assert (tool.folder / "workaround.py").exists() == has_module


def test_a_bug_of_the_kernel_gets_no_workaround(tool):
    result = explain_launch(tool, "out_of_bounds")
    assert "out-of-bounds load" in result["kernel_bug"]
    assert (result["failure"], result["workarounds"], result["releases"]) == (None, [], [])


@pytest.mark.parametrize(
    ("function", "kind"), [("out_of_bounds", "failing launch"), ("tuned", "failed compilation")]
)
def test_a_pick_beyond_the_failures_is_refused(tool, function, kind):
    command = ["--target", "cuda:86", "--pick", 9, "--", TORCH, LAUNCHES, function]
    assert f"had 1 {kind}. Give --pick" in tool("explain", *command, code=2).stderr
