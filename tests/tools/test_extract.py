import os
import re
import subprocess

import pytest
from driver import CASES, TRITON, crash, reproducer
from forms import FORMS

CASE = CASES / "paged-decode-attention"
LOG = (CASE / "crash.log").read_text()
LINES = LOG.splitlines(keepends=True)
SMALL = "func.func @f() {\n  %0 = memref.alloc() : memref<memref<?xi32>>\n  return\n}\n"
PROMOTE = "builtin.module(func.func(promote-buffers-to-stack))"


def words(text):
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_reproducer_and_the_same_bucket(tool, form):
    tool.write("in.log", FORMS[form](LOG))
    result = tool.json("extract", "in.log")
    assert words(result["reproducer"]) == words(tool("extract", CASE / "crash.mlir").stdout)
    assert len(result["reproducers"]) == 1
    assert ("joined" in str(result["reproducers"][0]["notes"])) == form.startswith("wrapped")
    wrapped, plain = tool.json("triage", "--no-replay", "in.log", CASE / "crash.log")["inputs"]
    assert (wrapped["bucket"], wrapped["pass"]) == (plain["bucket"], plain["pass"])


@pytest.mark.parametrize(
    "name", ["paged-decode-attention", "mxfp4-linear", "quantize-transpose", "spectral-norm-scale"]
)
def test_a_log_reduces_to_the_same_file_as_its_reproducer(tool, name):
    tool(CASES / name / "crash.log", "-o", "a.mlir")
    tool(crash(name), "-o", "b.mlir")
    assert tool.read("a.mlir") == tool.read("b.mlir")


def test_repeats_are_merged_and_distinct_ones_listed(tool):
    tool.write("in.log", LOG + (CASES / "mxfp4-linear/crash.log").read_text() + LOG)
    assert [one["copies"] for one in tool.json("extract", "in.log")["reproducers"]] == [2, 1]
    assert "--pick" in tool("extract", "in.log").stderr
    assert "@mxfp4_linear" in tool("extract", "in.log", "--pick", 2).stdout
    assert "holds 2" in tool("extract", "in.log", "--pick", 3, code=2).stderr


@pytest.mark.parametrize(
    ("damaged", "said"),
    [
        ("".join(LINES[:60]), "the module does not end"),
        ("".join(LINES[60:]), "the start of the module is missing"),
        ("".join([*LINES[:30], "...<8 lines>...\n", *LINES[38:]]), "left out at line 31"),
        ("".join(LINES[:28] + LINES[29:]), "nothing defines %"),
        (LOG.replace("\n#blocked = ", "\nblocked = "), "nothing defines #blocked"),
        (LOG[: LOG.index("pipeline: ") + 90], "cut off within the pipeline"),
        (re.sub(r"<[^<>]*>", "", re.sub(r"<[^<>]*>", "", LOG)), "Markdown"),
        (LOG.replace("module attributes", "modulemodule attributes attributes"), "run one rank"),
        (
            "".join([*LINES[:27], LINES[27][:-1] + " [repeated 2x across cluster]\n", *LINES[30:]]),
            "RAY_DEDUP_LOGS",
        ),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_what_is_missing_is_named_and_nothing_is_written(tool, damaged, said):
    tool.write("in.log", damaged)
    assert said in tool("extract", "in.log", "-o", "out.mlir", code=2).stderr
    assert not (tool.folder / "out.mlir").exists()


def test_a_log_with_no_ir_says_what_it_has_instead(tool):
    assert "-- python" in tool("extract", CASES / "ema-observer/crash.log", code=1).stderr
    tool.write(
        "in.md",
        'It fails: see current operation: "tt.func"() ({\n  "tt.return"() : () -> ()\n})\n'
        "https://gist.github.com/a/1\n",
    )
    assert "https://gist.github.com/a/1" in tool("extract", "in.md", code=1).stderr


@pytest.mark.parametrize(
    "text",
    [
        "// configuration: -pass-pipeline='func.func(promote-buffers-to-stack)' -mlir-disable-threading\n"
        + SMALL,
        f"// RUN: mlir-opt %s \\\n// RUN:   --pass-pipeline='{PROMOTE}' | FileCheck %s\n{SMALL}",
        "// RUN: mlir-opt %s -split-input-file -promote-buffers-to-stack=max-alloc-size-in-bytes=64\n"
        f"func.func private @fine()\n// -----\n{SMALL}",
        f"I ran `mlir-opt --symbol-dce --promote-buffers-to-stack a.mlir` on\n```mlir\n{SMALL}```\nand it died.\n",
        f"LLVM ERROR: x\nStack dump:\n0.\tProgram arguments: mlir-opt /gone/small.mlir --pass-pipeline={PROMOTE}\n",
    ],
    ids=["configuration", "run-line", "split-file", "prose", "stack-dump"],
)
def test_pipelines_from_commands(tool, text):
    tool.write("small.mlir", SMALL)
    assert tool.failure(tool.write("in.txt", text))["pass"] == "promote-buffers-to-stack"


def test_a_run_line_is_never_executed(tool):
    tool.write("in.mlir", f"// RUN: touch a; mlir-opt %s --cse $(touch b) `touch c`\n{SMALL}")
    tool("replay", "in.mlir")
    assert os.listdir(tool.folder) == ["in.mlir"]


def compile_kernel(tool, name="paged-decode-attention", **settings):
    env = {**tool.env, "TRITON_CACHE_DIR": str(tool.folder / "cache"), **settings}
    command = [TRITON, CASES / name / "kernel.py"]
    return subprocess.run(command, env=env, cwd=tool.folder, capture_output=True, text=True).stderr


def test_the_last_dump_stands_in_for_a_reproducer(tool):
    log = compile_kernel(tool, MLIR_ENABLE_DUMP="1", TRITON_REPRODUCER_PATH="elsewhere")
    assert "fatPtrs" in tool.failure(tool.write("in.log", log))["message"]


def test_a_dump_of_mlir_opt(tool):
    command = ["mlir-opt-22", "--run-reproducer", "--mlir-print-ir-before-all", crash("radix-sort")]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    assert (
        "--mlir-print-ir-module-scope" in tool("replay", tool.write("in.log", log), code=2).stderr
    )
    command += ["--mlir-print-ir-module-scope", "--mlir-disable-threading"]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    assert tool.failure(tool.write("in.log", log))["pass"] == "promote-buffers-to-stack"


def test_dumps_with_a_codegen_failure_choose_that_oracle(tool):
    tool.write("in.log", compile_kernel(tool, "ema-observer", MLIR_ENABLE_DUMP="1"))
    result = tool.json("in.log")
    assert (result["failure"]["kind"], result["logged"]) == ("codegen", "same")
    assert "buffer_atomic_rmw" in tool.read("in.reduced.mlir")


def test_a_reproducer_folder_gives_the_stage_that_fails(tool):
    (tool.folder / "stages").mkdir()
    compile_kernel(tool, TRITON_REPRODUCER_PATH="stages/r")
    for path in ("stages", "stages/r"):
        found = tool.json("extract", path)["reproducers"]
        assert len(found) == 3
        assert found[0]["passes"] == ["tritonamdgpu-canonicalize-pointers"]
    tool("stages")
    assert "canonicalize-pointers" in tool.read("stages.reduced.mlir")


def test_ir_with_no_pipeline_gets_the_back_ends_stages(tool):
    compile_kernel(tool)
    (ttir,) = tool.folder.glob("cache/*/*.ttir")
    assert "--target" in tool("replay", ttir, code=2).stderr
    assert "fatPtrs" in tool.failure(ttir, "--target", "hip:gfx942")["message"]
    assert "fatPtrs" in tool.failure(ttir.parent, "--target", "hip:gfx942")["message"]
    nvidia = ["--target", "cuda:90", "--compile-option", "num_warps=8"]
    assert "num-warps=8" in tool("extract", ttir, *nvidia).stdout
    assert (
        "no compile option"
        in tool("replay", ttir, *nvidia, "--compile-option", "a=1", code=2).stderr
    )
    # A paste that stops at the closing brace loses the locations.
    tool.write("cut.ttir", re.sub(r"(?m)^#loc\d+ = .*\n", "", ttir.read_text()))
    assert "locations were dropped" in tool("replay", "cut.ttir", "--pipeline", "cse").stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (lambda: "x" * (17 << 20), "longer than 16 MB"),
        (lambda: "module {\n" * 2001, "nested more than 2000"),
        (lambda: "log\n" + "module {\n" * 2001, "nested more than 2000"),
        (lambda: "log\nmodule {\n" + f"%0 = a.b {'x' * 999}\n" * 34000, "larger than 32 MB"),
        (lambda: reproducer("module {}", "a(" * 70 + "b" + ")" * 70), "nested more than 64"),
    ],
    ids=["line", "file-nesting", "log-nesting", "ir", "pipeline"],
)
def test_limits(tool, text, said):
    assert said in tool("extract", tool.write("in", text()), code=2).stderr
