"""`tri-reduce explain`: the rewrite, the suspects, the report, and what cannot be done."""

import signal
import subprocess

import pytest
from driver import CASES, NEWEST, OLD, ROOT, TRITON, crash, reproducer, stripped_triton
from programs import FINE, PRELUDE

pytestmark = pytest.mark.usefixtures("own_cache")
MISCOMPILES = ROOT / "corpus/miscompiles"


def gaps(result, part):
    return " ".join(gap["reason"] for gap in result["gaps"] if gap["part"] == part)


def test_a_crash_names_the_pattern_that_was_running_and_its_line(tool):
    result = tool.json("explain", crash("paged-decode-attention"))
    rewrite, suspect = result["rewrite"], result["suspects"][0]
    assert rewrite["pattern"] == "mlir::ConvertUnimplementedOpUnrealizedCasts"
    assert rewrite["op"] == "builtin.unrealized_conversion_cast"
    assert rewrite["op"] in rewrite["before"]
    assert rewrite["after"] is None
    assert suspect["file"] == "third_party/amd/lib/TritonAMDGPUTransforms/CanonicalizePointers.cpp"
    assert suspect["line"] > 0
    assert "innermost line at the crash" in suspect["why"]


def test_the_newest_release_can_be_looked_into_too(tool):
    result = tool.json("explain", crash("newest-amd-merge-block"), "--python", NEWEST)
    assert result["rewrite"]["pattern"].startswith("mlir::Convert")
    assert result["suspects"][0]["file"].endswith("CanonicalizePointers.cpp")


def test_a_miscompile_of_triton_combine_is_put_down_to_its_pattern(tool):
    wrong = MISCOMPILES / "pairwise-energy/wrong.mlir"
    result = tool.json("explain", wrong, "--oracle", "miscompile")
    rewrite, suspect = result["rewrite"], result["suspects"][0]
    assert rewrite["pattern"] == "mlir::triton::CombineBroadcastMulReducePattern"
    assert rewrite["op"] == "tt.reduce"
    assert ("tt.dot" in rewrite["before"], "tt.dot" in rewrite["after"]) == (False, True)
    assert suspect["file"] == "lib/Dialect/Triton/Transforms/Combine.cpp"
    assert suspect["function"].endswith("CombineBroadcastMulReducePattern::matchAndRewrite")
    first = result["workarounds"][0]
    assert "CombineBroadcastMulReducePattern" in first["text"]
    assert first["results_checked"]
    assert not any("inline" in one["text"] for one in result["workarounds"])


def test_a_miscompile_without_patterns_is_set_against_its_passing_neighbours(tool):
    wrong = MISCOMPILES / "likelihood/wrong.mlir"
    suspects = tool.json("explain", wrong, "--oracle", "miscompile")["suspects"]
    assert suspects[0]["file"].endswith("OptimizeThreadLocality.cpp")
    assert any("of 24 passing neighbours" in one["why"] for one in suspects)


def test_invalid_ir_of_a_conversion_is_traced_to_where_its_op_was_made(tool):
    tool.write(
        "k.py",
        PRELUDE + "@triton.jit\ndef k(p):\n    i = tl.arange(0, 32)\n"
        "    tl.store(p + i, tl.histogram(tl.load(p + i).to(tl.int64), 32))\n"
        'build(k, GPUTarget("cuda", 80, 32))\n',
    )
    result = tool.json("explain", "--workaround", "w.py", "--python", NEWEST, "--", TRITON, "k.py")
    rewrite, suspect = result["rewrite"], result["suspects"][0]
    assert (rewrite["pattern"], rewrite["op"]) == ("HistogramOpConversion", "tt.histogram")
    assert ("llvm.and" in rewrite["before"], "llvm.and" in rewrite["after"]) == (False, True)
    assert suspect["file"].endswith("HistogramOpToLLVM.cpp")
    assert "makes the op" in suspect["why"]
    # The pass's first statement shares its address with a call that was inlined from MLIR.
    (of_pass,) = (one for one in result["suspects"] if "blamed pass" in one["why"])
    assert of_pass["function"] == "ConvertTritonGPUToLLVM::runOnOperation"
    # The newest release turns the kernel down, which fixes the crash and not the program.
    newest = result["releases"][1]
    assert (newest["status"], newest["rejects"], result["fixed_in"]) == ("different", True, None)
    assert (result["workarounds"], result["workaround_file"]) == ([], None)
    assert "nothing works" in gaps(result, "workarounds")
    assert not (tool.folder / "w.py").exists()


def test_a_pass_with_no_patterns_says_so_and_still_has_suspects(tool):
    result = tool.json("explain", crash("spectral-norm-scale"))
    assert result["rewrite"] is None
    assert "no pattern" in gaps(result, "rewrite")
    assert result["suspects"][0]["file"].endswith("FuseNestedLoops.cpp")
    assert "passing neighbours" in result["suspects"][0]["why"]


def test_invalid_ir_on_the_builtin_mlir_is_bisected(tool):
    result = tool.json("explain", crash("quantized-gemm"))
    rewrite = result["rewrite"]
    assert rewrite["op"].startswith("vector.transfer_")
    assert rewrite["before"] != rewrite["after"]
    assert "bad after it" in rewrite["why"]
    assert result["workarounds"][0]["text"].startswith("leave out the pa")
    assert (result["suspects"], result["releases"]) == ([], [])
    assert "Triton wheel" in gaps(result, "suspects")
    assert "not Triton's" in gaps(result, "releases")


def test_a_miscompile_on_the_builtin_mlir_is_bisected(tool):
    wrong = MISCOMPILES / "collatz-stats/wrong.mlir"
    result = tool.json("explain", wrong, "--oracle", "miscompile")
    assert result["rewrite"]["pass"] == "canonicalize"
    assert result["rewrite"]["before"] != result["rewrite"]["after"]


def test_an_opt_tool_gets_the_parts_that_it_can(tool):
    result = tool.json("explain", crash("nbody-integrator"), "--opt", "mlir-opt-19")
    assert "--opt" in gaps(result, "rewrite")
    assert "mlir-opt" in gaps(result, "suspects")
    assert result["workarounds"][0]["text"] == "leave out the pass normalize-memrefs"


def test_a_stripped_build_still_gets_workarounds_and_releases(tool):
    with stripped_triton(tool):
        result = tool.json("explain", CASES / "quantize-transpose/crash.log")
    assert "no symbols" in gaps(result, "rewrite")
    assert "no symbols" in gaps(result, "suspects")
    assert "AMDGCN_USE_BUFFER_OPS=0" in result["workarounds"][0]["text"]
    assert result["releases"][0]["status"] == "fails"


def test_a_release_that_cannot_replay_ir_still_gets_a_table(tool):
    tool.write(
        "k.py",
        "import triton, triton.language as tl\nfrom triton.backends.compiler import GPUTarget\n"
        "@triton.jit\ndef k(p):\n    i = tl.arange(0, 32)\n"
        "    tl.store(p + i, tl.histogram(tl.load(p + i), 32))\n"
        "source = triton.compiler.ASTSource(k, {'p': '*i64'})\n"
        "triton.compile(source, target=GPUTarget('cuda', 80, 32))\n",
    )
    result = tool.json("explain", "--python", TRITON, "--", OLD, "k.py")
    assert [row["version"] for row in result["releases"]] == ["3.2.0", "3.6.0"]
    assert "too old to replay IR" in gaps(result, "rewrite")


def test_what_does_not_fail_is_exit_1(tool):
    tool.write("fine.py", FINE)
    assert "does not fail" in tool("explain", "--", TRITON, "fine.py", code=1).stderr
    tool.write("fine.mlir", reproducer("module {}", "builtin.module(cse)"))
    assert "does not fail" in tool("explain", "fine.mlir", code=1).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--releases", "new", "in.mlir"], "neither all nor a version"),
        (["--releases", "3.9.0 --index-url x", "in.mlir"], "neither all nor a version"),
        (["--workaround", "kernel.py", "in.mlir"], "is no workaround"),
        (["--report", "in.mlir", "in.mlir"], "in.mlir"),
        (["--env", "A=1", "--", "python3", "kernel.py"], "Leave out"),
        ([], "no input"),
    ],
)
def test_bad_usage_loses_nothing(tool, arguments, words):
    files = {"kernel.py": FINE, "in.mlir": crash("quantize-transpose").read_text()}
    for name, text in files.items():
        tool.write(name, text)
    assert words in tool("explain", *arguments, code=2).stderr
    assert {name: tool.read(name) for name in files} == files


def test_the_report_has_the_script_and_every_part_and_no_path(tool):
    script = CASES / "paged-decode-attention/kernel.py"
    said = tool("explain", "--report", "issue.md", "--python", NEWEST, "--", TRITON, script)
    assert "Trying workarounds" in said.stderr
    report = tool.read("issue.md")
    section = report[report.index("## Explanation") : report.index("### Environment details")]
    for words in ["workarounds", "3.6.0 fails", "3.9.0", "UnrealizedCasts", "suspects", "```diff"]:
        assert words in section
    assert "@triton.jit" in report
    assert str(ROOT) not in report
    assert str(TRITON.parent) not in report


def test_a_reduction_points_to_a_command_that_works(tool):
    log = CASES / "quantize-transpose/crash.log"
    command = tool.json(log, "-o", "out.mlir")["explain"]
    assert command.startswith("tri-reduce explain ")
    assert f"explain   {command}" in tool(log, "-o", "out.mlir").stdout
    assert "AMDGCN_USE_BUFFER_OPS=0" in tool(*command.split()[1:]).stdout
    script = CASES / "quantize-transpose/kernel.py"
    of_program = tool.json("--no-reduce", "--", TRITON, script)["explain"]
    assert of_program == f"tri-reduce explain -- {TRITON} {script}"


def test_an_interrupt_keeps_the_parts_that_are_done(tool):
    process = tool.start("explain", CASES / "paged-decode-attention/crash.log")
    assert any("Trying workarounds" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    try:
        output, _ = process.communicate(timeout=60)
    except subprocess.TimeoutExpired:
        process.kill()
        raise
    assert process.returncode == 130
    assert "UnrealizedCasts" in output
    assert "interrupted" in output
