import subprocess
import sys

import pytest
from driver import NEWEST, TRITON, crash, reproducer

BACK_ENDS = pytest.mark.parametrize("flags", [[], ["--opt", "mlir-opt-22"]], ids=["builtin", "opt"])
FINE = "func.func @f(%a: i32) -> i32 {\n  %0 = arith.subi %a, %a : i32\n  return %0 : i32\n}"
KERNEL = "module {\n  tt.func @k(%p: !tt.ptr<f32>) {\n    tt.return\n  }\n}"
UNROLL = """func.func @f(%a: i32) {
  affine.for %i = 0 to 100000000 {
    vector.print %a : i32
  }
  return
}"""


def test_an_assertion_has_its_file_function_and_expression(tool):
    failure = tool.failure(crash("paged-decode-attention"))
    assert failure["file"].endswith("CanonicalizePointers.cpp")
    assert "FatPointers::at" in failure["function"]
    assert failure["message"].startswith("pointerAttrs.contains(k)")


@BACK_ENDS
@pytest.mark.parametrize(
    ("name", "kind", "failing"),
    [
        ("attention-layer", "signal", "scf-forall-to-for"),
        ("histogram-equalizer", "pass-failure", "buffer-results-to-out-params"),
        ("quantized-gemm", "verifier", "convert-vector-to-scf"),
        ("radix-sort", "fatal-error", "promote-buffers-to-stack"),
        ("bytecode-vm", "hang", "int-range-optimizations"),
    ],
)
def test_back_ends_agree_on_kind_and_pass(tool, flags, name, kind, failing):
    failure = tool.failure(crash(name), "--timeout", 1.5, *flags)
    assert (failure["kind"], failure["pass"]) == (kind, failing)
    assert failure["frames"] or kind != "signal"


@BACK_ENDS
def test_a_pass_failure_with_no_diagnostic(tool, flags):
    pipeline = "cse,canonicalize{test-convergence=true max-iterations=1}"
    failure = tool.failure(tool.write("in.mlir", FINE), "--pipeline", pipeline, *flags)
    assert (failure["kind"], failure["pass"]) == ("pass-failure", "canonicalize")
    assert failure["message"] is None


@BACK_ENDS
def test_running_out_of_memory(tool, flags):
    tool.write("in.mlir", reproducer(UNROLL, "func.func(affine-loop-unroll{unroll-factor=-1})"))
    failure = tool.failure("in.mlir", "--memory-limit", 200, *flags)
    assert (failure["kind"], failure["pass"]) == ("out-of-memory", "affine-loop-unroll")


def test_verify_each_is_honoured(tool):
    tool(crash("quantized-gemm"), "-o", "small.mlir")
    text = tool.read("small.mlir").replace("verify_each: true", "verify_each: false")
    assert "does not fail" in tool("replay", tool.write("in.mlir", text)).stdout


def test_the_builtin_mlir_says_that_it_has_no_assertions(tool):
    said = tool("replay", "-", "--pipeline", "cse", stdin=FINE).stdout
    assert "no assertions" in said
    assert "--opt" in said


@pytest.mark.parametrize(
    ("ir", "flags"),
    [(FINE, []), (FINE, ["--opt", "mlir-opt-19"]), (KERNEL, []), (KERNEL, ["--python", NEWEST])],
    ids=["builtin", "opt", "triton", "newest"],
)
def test_what_the_compiler_lacks_is_named(tool, ir, flags):
    tool.write("in.mlir", reproducer(ir, "builtin.module(cse{novel=1},no-such-pass)"))
    assert "no-such-pass" in tool("replay", "in.mlir", *flags, code=3).stderr
    done = tool("replay", "in.mlir", "--skip-unknown-passes", *flags)
    assert "no-such-pass" in done.stdout
    assert "no option novel" in done.stderr


def test_a_table_by_version(tool):
    pythons = ["--python", TRITON, "--python", NEWEST, "--python", "/no/python"]
    tool(crash("paged-decode-attention"), "-o", "small.mlir")
    rows = tool.json("replay", "small.mlir", *pythons, code=1)["results"]
    assert rows[0]["status"] == "fails"
    assert rows[1]["compiler"]["name"] != rows[0]["compiler"]["name"]
    assert rows[2]["status"] == "cannot-run"


@BACK_ENDS
def test_bytecode_carries_its_pipeline(tool, flags):
    tool(crash("radix-sort"), "-o", "small.mlir")
    command = ["mlir-opt-22", "small.mlir", "--emit-bytecode", "-o", "in.mlirbc"]
    subprocess.run(command, cwd=tool.folder, check=True)
    tool("in.mlirbc", *flags)
    assert tool.read("in.reduced.mlir") == tool.read("small.mlir")


def test_doctor_lists_what_is_there_and_how_to_get_the_rest(tool):
    findings = tool.json("doctor", "--python", "/no/python")["findings"]
    found = {finding["name"] for finding in findings if finding["found"]}
    assert {"Triton 3.6.0", "mlir-opt-19"} <= found
    assert any("--python" in finding["detail"] for finding in findings if not finding["found"])


def test_a_broken_active_triton_is_named_and_a_missing_one_is_not(tool):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tool.folder / "v"], check=True)
    tool.env.update(VIRTUAL_ENV=str(tool.folder / "v"), PATH=str(tool.folder / "v/bin"))
    assert "warning" not in tool("replay", crash("paged-decode-attention"), code=1).stderr
    (packages,) = tool.folder.glob("v/lib/*/site-packages")
    tool.write(packages / "triton/__init__.py", "raise ImportError('libfoo.so is gone')")
    for command, code in (("replay", 1), ("triage", 0)):
        said = tool(command, crash("paged-decode-attention"), "-q", code=code).stderr
        assert "broken Triton (the active environment)" in said
        assert "libfoo.so is gone" in said
    findings = tool.json("doctor")["findings"]
    assert any("libfoo.so is gone" in one["detail"] for one in findings if not one["found"])


def test_an_input_does_not_pass_while_a_reproducer_could_not_be_replayed(tool):
    fine = reproducer(f"module {{\n{FINE}\n}}", "builtin.module(cse)")
    unknown = fine.replace("(cse)", "(no-such-pass)")
    said = tool("replay", tool.write("in.log", fine + unknown), "-q", code=3).stderr
    assert "no-such-pass" in said
    assert "1 could not be replayed, and no other fails" in said
    assert "cannot replay" in tool("triage", "in.log").stdout
    tool("replay", "in.log", "--pick", 1)

    tool.write("in.log", unknown + crash("radix-sort").read_text())
    done = tool("replay", "in.log", "-q", code=1)
    assert "1 reproducer could not be replayed" in done.stderr
    assert "no-such-pass" in done.stderr


def test_other_passes_run_on_the_compiler_that_the_input_needs(tool):
    path = tool.write("in.mlir", reproducer("module {}", "builtin.module(tritongpu-coalesce)"))
    assert "Using Triton" in tool("replay", path, "--pipeline", "canonicalize").stderr


@BACK_ENDS
def test_env_reaches_the_compilers_process(tool, flags):
    # The loader writes to this file in each process that has the variable.
    variables = ["--env", "LD_DEBUG=statistics", "--env", f"LD_DEBUG_OUTPUT={tool.folder}/seen"]
    tool(
        "replay", tool.write("in.mlir", reproducer(FINE, "builtin.module(cse)")), *flags, *variables
    )
    assert list(tool.folder.glob("seen.*"))


@BACK_ENDS
def test_a_compiler_that_lacks_every_pass_names_them(tool, flags):
    path = tool.write("in.mlir", reproducer(FINE, "builtin.module(func.func(no-such-pass))"))
    assert "no-such-pass" in tool("replay", path, *flags, code=3).stderr


def test_codegen_asks_only_for_a_target_where_there_is_a_pipeline(tool):
    tool.write("k.ttir", "tt.func @f() {\n  tt.return\n}\n")
    said = tool("replay", "k.ttir", "--pipeline", "cse", "--oracle", "codegen", code=2).stderr
    assert "names no target" in said
    assert "no pipeline" not in said
