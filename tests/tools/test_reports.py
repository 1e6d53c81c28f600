"""Failures as people and applications report them: wrapped, quoted, and among others."""

import subprocess

import pytest
from driver import NEWEST, PROGRAM, ROOT, TRITON, crash, reproducer
from programs import PRELUDE

WRAPPER = "RuntimeError: PassManager::run failed\n"
DOMINANCE = "operand #2 does not dominate this use"
ASSERTION = 'Assertion `rank > 0 && "expected a tensor"\' failed.'
FP8 = "type fp8e4nv not supported in this architecture. The supported fp8 dtypes are ('fp8e5',)"
KERNEL_ERROR = f'at 2:4:\ndef scale(x):\n    y = x.to(tl.float8e4nv)\n    ^\nValueError("{FP8}")\n'


def note(name, kernel=None):
    on = f"'tt.func' operation: @{kernel}" if kernel else "'builtin.module' operation"
    return (
        "k.py:1:0: error: Failures have been detected while processing an MLIR pass pipeline\n"
        f"k.py:1:0: note: Pipeline failed while executing [`{name}` on {on}]\n"
    )


def traceback(file, function, exception):
    return (
        'Traceback (most recent call last):\n  File "/app/run.py", line 70, in main\n    go()\n'
        f'  File "/v/site-packages/triton/{file}", line 9, in {function}\n    run()\n{exception}\n'
    )


def read(tool, text):
    return tool.json("triage", "--no-replay", tool.write("report.txt", text))["inputs"][0]


def causes(entry):
    return [one["cause"] for one in (entry, *entry["others"])]


@pytest.mark.parametrize(
    ("text", "stage", "cause"),
    [
        (f"It stops at `error: {DOMINANCE}`, and I cannot see why.", "pass", DOMINANCE),
        (f'I did not change it. Now it prints "{DOMINANCE}" twice.', "pass", DOMINANCE),
        (f"We get `k.py:3:1: error: {DOMINANCE}` on main.", "pass", DOMINANCE),
        (f"I hit ``a.cpp:1: void f(): {ASSERTION}`` there.", "pass", ASSERTION),
        ("> > `RuntimeError: PassManager::run failed`", "pass", "PassManager::run failed"),
        ("- **`LLVM ERROR: no such layout`**", "pass", "LLVM ERROR: no such layout"),
        (
            "It dies with `LLVM ERROR: no such layout` at once.",
            "pass",
            "LLVM ERROR: no such layout",
        ),
        (
            'a.cpp:1:\n  void f(): Assertion\n  `rank > 0 &&\n  "expected a tensor"\'\n  failed.',
            "pass",
            ASSERTION,
        ),
        ("step\n" * 2000 + ASSERTION.replace(" && ", " &&\n"), "pass", ASSERTION),
        (
            "RuntimeError: CUDA error: an illegal memory\naccess was encountered",
            "device",
            "CUDA error: an illegal memory access was encountered",
        ),
        ("." * 200_000 + " LLVM ERROR: no such layout", "pass", "LLVM ERROR: no such layout"),
        (f"!!! node failed !!! {KERNEL_ERROR}", "frontend", f"ValueError: {FP8}"),
        (f"[job 3] gave up - CompilationError: {KERNEL_ERROR}", "frontend", f"ValueError: {FP8}"),
        (f"Hello,\nwe get `{FP8}` here.", "frontend", FP8),
        (
            f"Fails with 'error: {DOMINANCE}' here\n\nk.py:2:9: error: {DOMINANCE}",
            "pass",
            DOMINANCE,
        ),
        (f"{WRAPPER.strip()} in my scan\n\n{WRAPPER}", "pass", "PassManager::run failed"),
        (
            "It stops with `LLVM ERROR: no layout\nAborted (core dumped)`.",
            "pass",
            "LLVM ERROR: no layout",
        ),
        (
            '> File "/w/a.py", line 9, in f\n    assert torch.allclose(a, b), a\nAssertionError: 0',
            "wrong-result",
            "AssertionError: 0",
        ),
        (
            "server: AttributeError: module 'triton.language' has no attribute 'sum_all'",
            "environment",
            "module 'triton.language' has no attribute 'sum_all'",
        ),
        ("PLEASE submit a bug report to the project.", "pass", "signal"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_message_is_found_and_ends_where_it_should(tool, text, stage, cause):
    entry = read(tool, text + "\n")
    assert (entry["stage"], causes(entry)) == (stage, [cause])


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("Compiling the 128x128 sort never finishes.", "pass"),
        ("With four stages, triton-opt hangs.", "pass"),
        ("The kernel deadlocks on the second launch.", "device"),
        ("The pipeliner miscompiles this loop.", "wrong-result"),
        ("For the last row, the output is wrong.", "wrong-result"),
        ("10:02:11 INFO retrying, since the output does not match the cache", "none"),
        ("Compilation no longer hangs.", "none"),
        ("If compilation hangs, lower the block size.", "none"),
        (f"That was fixed last week. It printed `error: {DOMINANCE}`.", "none"),
        (f"// expected-error @below {{{{`{DOMINANCE}`}}}}", "none"),
        ("The meeting is - at 10:30:\nin the usual room.", "none"),
    ],
)
def test_prose(tool, text, stage):
    assert read(tool, f"Hello\n\n{text}\n")["stage"] == stage


def test_a_wrapped_note_names_its_pass_and_its_kernel(tool):
    entry = read(tool, f"{ASSERTION}\n\n" + note("TritonGPUPrefetch", "k").replace(" [", "\n["))
    assert (entry["pass"], entry["kernel"], entry["others"]) == ("TritonGPUPrefetch", "k", [])


@pytest.mark.parametrize("fatal", ["LLVM ERROR: gave up", f"a.cpp:1: void f(): {ASSERTION}"])
def test_a_diagnostic_and_the_fatal_message_after_it_are_one_failure(tool, fatal):
    diagnostic = "k.py:7:4: error: 'tt.load' op is odd\n    x = tl.load(p)\n    ^\n"
    current = 'k.py:7:4: note: see current operation: "scf.for"() ({\n' + "  %0 = f\n" * 99 + "})\n"
    entry = read(tool, f"{diagnostic}{current}{fatal}\n{note('A')}{WRAPPER}")
    assert (entry["pass"], entry["location"], entry["others"]) == ("A", "k.py:7", [])
    assert entry["cause"].startswith("'tt.load' op is odd\n")
    assert entry["bucket"] == read(tool, f"{fatal}\n{note('A')}")["bucket"]
    assert len(causes(read(tool, f"{diagnostic}next job\nof the night\n{fatal}\n"))) == 2


@pytest.mark.parametrize(
    "text",
    [
        WRAPPER + "step\n" * 200 + f"k.py:3:1: error: {DOMINANCE}\n",
        f"{WRAPPER}k.py:3:1: error: {DOMINANCE}\n{note('A')}{WRAPPER}",
        f"It stops at `error: {DOMINANCE}`, and then:\n\n{WRAPPER}",
        f"k.py:3:1: error: {DOMINANCE}\n{note('A')}=== FAILURES ===\n___ test_a ___\nE   {WRAPPER}",
    ],
    ids=["far", "near", "quoted", "pytest-s"],
)
def test_a_bare_wrapper_gives_way_to_its_cause(tool, text):
    assert causes(read(tool, text)) == [DOMINANCE]


def test_a_bare_wrapper_of_another_test_comes_last(tool):
    entry = read(tool, f"___ test_a ___\nE   {WRAPPER}___ test_b ___\n{ASSERTION}\n")
    assert [one["test"] for one in (entry, *entry["others"])] == ["test_b", "test_a"]


def test_no_failure_is_taken_for_the_echo_of_the_one_before(tool):
    crashed = f"{ASSERTION}\n{note('A')}" + traceback(
        "backends/a/compiler.py", "make_llir", WRAPPER
    )
    refused = traceback("language/core.py", "dot", "ValueError: the shapes differ")
    late = "step\n" * 100 + "Segmentation fault (core dumped)\n"
    assert causes(read(tool, crashed + refused + refused.replace("shapes", "types") + late)) == [
        ASSERTION,
        "ValueError: the shapes differ",
        "ValueError: the types differ",
        "Segmentation fault (core dumped)",
    ]


def test_a_summary_tells_only_of_the_tests_that_were_not_shown(tool):
    summary = "".join(f"FAILED t.py::test_a[{number}] - OSError: gone\n" for number in (1, 2))
    entry = read(
        tool, f"___ test_a[1] ___\n{ASSERTION}\n=== short test summary info ===\n{summary}"
    )
    assert causes(entry) == [ASSERTION, "FAILED t.py::test_a[2] - OSError: gone"]


def test_an_entry_of_a_summary_goes_on_over_lines(tool):
    heading = "=== short test summary info ===\n"
    entry = "FAILED t.py::test_a - AssertionError: \nNot equal to tolerance rtol=1e-07, atol=0\n"
    found = read(tool, f"{heading}{entry}1 failed in 0.1s\n{ASSERTION}\n")
    assert [(one["stage"], one["test"]) for one in [found, *found["others"]]] == [
        ("wrong-result", "t.py::test_a"),
        ("pass", None),
    ]


def test_a_failure_after_a_summary_with_no_end_is_kept(tool):
    body = "___ test_a ___\nE   AssertionError: \nE   Not equal to tolerance rtol=1e-07, atol=0\n"
    entry = "FAILED t.py::test_a - AssertionError: \nNot equal to tolerance rtol=1e-07, atol=0\n"
    found = read(tool, f"{body}=== short test summary info ===\n{entry}{ASSERTION}\n")
    assert [one["stage"] for one in [found, *found["others"]]] == ["wrong-result", "pass"]


def test_the_front_ends_line_comes_before_the_launch(tool):
    entry = read(
        tool, traceback("compiler/compiler.py", "compile", f"CompilationError: {KERNEL_ERROR}")
    )
    assert [entry[key] for key in ("location", "source", "kernel")] == [
        "<scale>:2",
        "y = x.to(tl.float8e4nv)",
        "scale",
    ]


INVALID_GLUON = """
import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource

@gluon.jit
def fill(p):
    layout: gl.constexpr = gl.BlockedLayout([1], [32], [2], [0])
    gl.store(p + gl.arange(0, 64, layout), 1)

triton.compile(GluonASTSource(fill, {"p": "*i32"}), target=GPUTarget("cuda", 90, 32))
"""


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize("python", [TRITON, NEWEST], ids=["pinned", "newest"])
def test_the_verifier_after_the_front_end(tool, python):
    script = tool.write("kernel.py", INVALID_GLUON)
    done = subprocess.run(
        [python, script], env=tool.env, capture_output=True, text=True, check=False
    )
    entry = read(tool, done.stderr)
    assert (entry["stage"], entry["others"]) == ("frontend", [])
    assert "warps" in entry["cause"]
    assert entry["location"] == f"{script}:11"
    assert "no pass has run" in entry["advice"][0]


@pytest.mark.parametrize(
    "place", ["gather+0x90 in ops.py:31", "0x00000090 in ops.py:31:gather"], ids=["new", "old"]
)
def test_a_sanitizers_report(tool, place):
    report = f"========= Invalid __global__ write of size 4 bytes\n=========     at {place}\n"
    after = "RuntimeError: CUDA error: unspecified launch failure\n"
    entry = read(tool, report * 3 + report.replace("gather", "scatter") + after)
    assert [(one["kernel"], one["location"]) for one in (entry, *entry["others"])] == [
        ("gather", "ops.py:31"),
        ("scatter", "ops.py:31"),
    ]
    assert not any("compute-sanitizer" in line for line in entry["advice"])
    assert len(tool.json("triage", "report.txt", "--store", "store")["buckets"]) == 2


def test_a_race_that_a_sanitizer_reports(tool):
    entry = read(
        tool, "========= Error: Race reported between Write access at scan+0x40 in a.py:8\n"
    )
    assert [entry[key] for key in ("stage", "kernel", "location")] == ["device", "scan", "a.py:8"]
    assert "--device simt" in entry["advice"][0]


RESOURCE = "OutOfResources: out of resource: {}, Required: 2048, Hardware limit: 1024.\n"


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        (RESOURCE.format("threads"), "num_warps", "num_stages"),
        (RESOURCE.format("shared memory"), "num_stages", "num_warps"),
        (f"GPU: A100\nCompilationError: {KERNEL_ERROR}", "sm_89", "This GPU has"),
        (f"GPU: H100\nCompilationError: {KERNEL_ERROR}", "This GPU has", "sm_89"),
        (f"On an sm_90:\nCompilationError: {KERNEL_ERROR}", "This GPU has", "sm_89"),
        ("AssertionError: fp8e4nv data type is not supported on CUDA arch < 89\n", "sm_89", "AMD"),
        (f"arch gfx942\nCompilationError: {KERNEL_ERROR}", "fp8e4b8", "sm_89"),
        ("HIP error: an illegal memory access was encountered\n", "AMD_SERIALIZE", "CUDA_"),
    ],
    ids=lambda value: value[:24],
)
def test_advice_fits_the_facts(tool, text, said, unsaid):
    advice = " ".join(read(tool, text)["advice"])
    assert said in advice
    assert unsaid not in advice


@pytest.mark.parametrize(
    "text",
    [
        "- Triton: `3.5.1`\n- PyTorch: `2.9.1+cu128`",
        "**Triton version:** 3.5.1, **torch**: v2.9.1+cu128.",
        "| triton | 3.5.1 |\n| torch | 2.9.1+cu128 |",
        "triton.__version__ = '3.5.1'\ntorch.__version__ = '2.9.1+cu128'",
        "My Triton is 3.5.1 (torch 2.9.1+cu128), and it needs triton>=3.0.0.",
        "Successfully installed torch-2.9.1+cu128 triton-3.5.1",
    ],
)
def test_versions_as_people_write_them(tool, text):
    assert read(tool, text + "\n")["facts"] == {"triton": "3.5.1", "torch": "2.9.1+cu128"}


UNUSUAL_IR = """#wide= #ttg.linear<{register = [[1]],
    lane = [[2], [4]],
    block = []}>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%cst : i32) kernel {
      gpu.barrier
      "unqualified"(%cst) : (i32) -> ()
      gpu.return
    }
  }
  emitc.func @g() {
    call_opaque "init"() : () -> ()
    verbatim "#warning: error: none"
    return
  }
  spirv.module Logical GLSL450 {
    spirv.func @h() "None" {
      spirv.MemoryBarrier <Device>, <None>
      spirv.Return
    }
  }
}"""


@pytest.mark.parametrize(
    "form", [str, str.strip, "[rank0]: {}".format], ids=["plain", "stripped", "prefixed"]
)
def test_no_op_is_taken_for_other_output(tool, form):
    lines = reproducer(UNUSUAL_IR, "builtin.module(cse)").splitlines()
    lines.insert(10, "Epoch 3 has ended")
    found = tool.json("extract", tool.write("a.log", "\n".join(["build", *map(form, lines)])))
    assert found["reproducer"].split("{-#")[0].split() == UNUSUAL_IR.split()
    assert found["reproducers"][0]["notes"] == ["left out 1 line of other output within the IR"]


@pytest.mark.parametrize("jobs", [40, 3000])
def test_the_ir_of_one_job_among_many(tool, jobs):
    names = ["".join(chr(97 + int(digit)) for digit in str(job)) for job in range(jobs)]
    noise = [f'[{name}] File "t.py", line 3, in f' for name in names]
    ir = [f"[build] {line}" for line in crash("radix-sort").read_text().splitlines()]
    log = tool.write("ci.log", "\n".join([*noise, *ir[:20], *noise, *ir[20:], *noise]))
    assert tool.failure(log)["pass"] == "promote-buffers-to-stack"
    assert tool.json("extract", log)["reproducers"][0]["notes"] == []


def test_a_file_past_the_limit_names_that_limit(tool):
    with tool.write("big.mlir", 'module {\n  %0 = arith.constant dense<"0x').open("a") as file:
        file.writelines(["A" * 2**20] * 129)
    tool.write("a.log", "Program arguments: mlir-opt big.mlir --cse\n")
    for name in ("big.mlir", "a.log"):
        said = tool("replay", name, code=2).stderr
        assert "larger than 128 MB" in said
        assert "a file of its own" not in said
    (tool.folder / "big.mlir").unlink()


def test_a_pipe_needs_an_output(tool):
    def reduce(*options):
        line = ["bash", "-c", '"$0" <(cat "$1") "${@:2}"', PROGRAM, crash("radix-sort"), *options]
        return subprocess.run(line, cwd=tool.folder, capture_output=True, text=True, check=False)

    refused = reduce()
    assert (refused.returncode, "is a pipe" in refused.stderr) == (2, True)
    assert reduce("-o", "out.mlir").returncode == 0


@pytest.mark.parametrize("command", [[], ["check"]], ids=["capture", "check"])
def test_a_full_temporary_folder_is_no_result(tool, command):
    (full := tool.folder / "full").mkdir()
    double = ROOT / "build/tests/libfull-disk.so"
    tool.env |= {"TMPDIR": str(full), "FULL_DISK_FOLDER": str(full), "LD_PRELOAD": str(double)}
    said = tool(*command, "--", TRITON, tool.write("k.py", PRELUDE), code=2).stderr
    assert f"temporary folder {full}: No space left on device" in said
    assert "TMPDIR" in said
