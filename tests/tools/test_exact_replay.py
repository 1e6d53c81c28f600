"""A replay does what the compiler's own tools would, or says what stands in the way."""

import subprocess

import pytest
from driver import NEWEST, OLD, ROOT, TRITON, crash
from programs import FINE, PRELUDE

KERNELS = ROOT / "corpus/kernels"
RELEASES = pytest.mark.parametrize("python", [TRITON, NEWEST], ids=["pinned", "newest"])
EMPTY = "module {\n  tt.func @k() {\n    tt.return\n  }\n}\n"


def pipeline_of(tool, *arguments, code=0):
    said = tool("replay", *arguments, "-v", code=code).stderr
    return said.split("Pipeline: ")[1].splitlines()[0], said


def compile_into_cache(tool, python, script):
    environment = {**tool.env, "TRITON_CACHE_DIR": str(tool.folder / "cache")}
    subprocess.run([python, tool.write("k.py", script)], env=environment, check=True)
    (source,) = (tool.folder / "cache").glob("*/*.source")
    return source.parent


@RELEASES
def test_an_omitted_option_has_the_default_of_its_pass(tool, python):
    passes = "convert-triton-to-tritongpu{target=cuda:80},tritongpu-pipeline"
    pipeline, said = pipeline_of(
        tool, KERNELS / "matmul/kernel.ttir", "--python", python, "--pipeline", passes
    )
    for option in ("num-warps=4", "threads-per-warp=32", "num-ctas=1", "num-stages=3"):
        assert option in pipeline
    assert "warning" not in said


def test_a_target_with_no_default_is_the_modules_and_a_boolean_has_any_case(tool):
    passes = "allocate-amdgpu-shared-memory,convert-triton-amdgpu-to-llvm{ftz=False}"
    pipeline, said = pipeline_of(tool, KERNELS / "softmax/gfx942.ttgir", "--pipeline", passes)
    assert "arch=gfx942 ftz=false" in pipeline
    assert "has the module's, gfx942" in said
    assert "cannot run" not in said


def test_a_dump_is_replayed_for_its_own_gpu(tool):
    header = (
        "// -----// IR Dump Before ConvertTritonGPUToLLVM (convert-triton-gpu-to-llvm) //----- //"
    )
    module = EMPTY.replace("module", 'module attributes {"ttg.num-warps" = 4 : i32, '
                           'ttg.target = "cuda:90"}')  # fmt: skip
    assert "capability=90" in pipeline_of(tool, tool.write("dump.log", f"{header}\n{module}"))[0]
    given = ["--pipeline", "convert-triton-gpu-to-llvm"]
    assert "capability=80" in pipeline_of(tool, tool.write("k.mlir", module), *given)[0]


def test_maxnreg_reaches_the_assembler(tool):
    flags = [KERNELS / "attention/kernel.ttir", "--target", "cuda:90", "--oracle", "codegen"]
    tool("replay", *flags)
    failure = tool.failure(*flags, "--compile-option", "maxnreg=24")
    assert "Insufficient registers" in failure["message"]


@RELEASES
def test_the_cache_of_a_gluon_kernel_goes_through_gluons_first_stage(tool, python):
    script = """import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource
@gluon.jit
def k(p):
    i = gl.arange(0, 128, gl.BlockedLayout([1], [32], [4], [0]))
    gl.store(p + i, i)
triton.compile(GluonASTSource(k, {"p": "*i32"}), target=GPUTarget("cuda", 90, 32))
"""
    folder = compile_into_cache(tool, python, script)
    pipeline, said = pipeline_of(tool, folder, "--python", python)
    assert "gluon-resolve-auto-encodings" in pipeline
    assert "k.source" in said.split("Reproducer: ")[1].splitlines()[0]


def test_a_cache_folder_starts_from_its_earliest_ir_with_its_own_options(tool):
    script = FINE.replace("build(k)", "build(k, num_warps=2, num_stages=1, waves_per_eu=2)")
    folder = compile_into_cache(tool, TRITON, script)
    pipeline, _ = pipeline_of(tool, folder)
    assert pipeline.startswith("builtin.module(inline")
    assert "num-warps=2" in pipeline
    assert "target=hip:gfx942" in pipeline
    assert "num_stages=1" in pipeline
    assert "target=cuda:90" in pipeline_of(tool, folder, "--target", "cuda:90")[0]
    # A compilation that failed leaves no metadata.
    (folder / "k.json").unlink()
    assert "num-warps=2" in pipeline_of(tool, folder)[0]


def test_every_part_of_a_split_file_is_tried_wherever_its_marker_stands(tool):
    failing, block = crash("radix-sort").read_text().split("{-#")
    pipeline = block.split('"')[1]
    fine = "func.func @f() {\n  return\n}\n  // -----\n"
    tool.write("t.mlir", f"// RUN: mlir-opt %s -split-input-file -p '{pipeline}'\n{fine * 120}")
    tool("replay", "t.mlir")
    tool.write("t.mlir", tool.read("t.mlir") + failing)
    assert tool.failure("t.mlir")["pass"] == "promote-buffers-to-stack"


def pasted(test):
    return f"This test crashes for me:\n\n```mlir\n{test}\n```\n\nIs it known?\n"


@pytest.mark.parametrize(
    "directives",
    [
        "// DEFINE: %{passes} = -p 'PASSES'\n// RUN: mlir-opt %s %{passes}",
        "// RUN: mlir-opt %s -symbol-dce\n// RUN: mlir-opt %s -p 'PASSES'",
        "// RUN: mlir-opt %s -symbol-dce | mlir-opt -p 'PASSES' | FileCheck %s",
    ],
    ids=["definition", "second-line", "pipe"],
)
def test_a_pasted_lit_test_runs_all_that_its_file_would(tool, directives):
    failing, block = crash("radix-sort").read_text().split("{-#")
    test = directives.replace("PASSES", block.split('"')[1]) + "\n" + failing
    assert tool.failure(tool.write("issue.md", pasted(test)))["pass"] == "promote-buffers-to-stack"


def test_every_part_of_a_pasted_lit_test_is_tried_under_its_own_line_numbers(tool):
    failing, block = crash("radix-sort").read_text().split("{-#")
    pipeline = block.split('"')[1]
    run = f"// RUN: mlir-opt %s -split-input-file -p '{pipeline}'\n"
    larger = f'module attributes {{a.b = "{"x" * len(failing)}"}} {{\n}}\n// -----\n'
    tool("replay", tool.write("issue.md", pasted(run + larger + "module {\n}")))
    tool.write("issue.md", pasted(run + larger + failing))
    assert "the first that fails: line 7" in tool("replay", "issue.md", code=1).stderr
    tool.write("issue.md", pasted(run + larger + "module {\n  func.fun @f()\n}"))
    assert "issue.md:9: " in tool("replay", "issue.md", code=2).stderr


def test_a_pasted_lit_test_that_is_not_wholly_read_is_no_pass(tool):
    body = "func.func @f() {\n  return\n}\n"
    tool.write("issue.md", pasted(f"// RUN: sed s/f/g/ %s | mlir-opt -cse\n{body}"))
    assert "line 4 cannot be followed" in tool("replay", "issue.md", code=2).stderr
    tool.write("issue.md", pasted(f"// RUN: mlir-opt %s -cse\n{body}" + "// CHECK: f\n" * 10**5))
    assert "the lit test at line 4 was not read" in tool("replay", "issue.md", code=2).stderr


def test_a_type_on_a_line_of_its_own_is_no_other_output(tool):
    body = "func.func @f(%p: !llvm.ptr, %t: tensor<4xf32>) -> (!llvm.ptr, tensor<4xf32>) {\n"
    body += "  llvm.store %p, %p : !llvm.ptr,\n    !llvm.ptr\n"
    body += "  return %p, %t : !llvm.ptr,\n    tensor<4xf32>\n}"
    tool.write("issue.md", pasted(body))
    assert "left out" not in tool("replay", "issue.md", "--pipeline", "cse").stderr


def test_a_reporters_own_command_comes_before_a_pasted_tests(tool):
    test = pasted("// RUN: mlir-opt %s -cse\nfunc.func @f() {\n  return\n}")
    tool.write("issue.md", f"I ran `mlir-opt t.mlir -symbol-dce`. {test}")
    assert pipeline_of(tool, "issue.md", "--pick", 1)[0] == "builtin.module(symbol-dce)"
    assert pipeline_of(tool, "issue.md", "--pick", 2)[0] == "builtin.module(cse)"


def test_an_error_that_a_test_expects_gives_way_to_a_crash(tool):
    failing, block = crash("radix-sort").read_text().split("{-#")
    pipeline = block.split('"')[1].replace("module(", "module(one-shot-bufferize,", 1)
    refused = """func.func @f(%t: tensor<4xf32>, %c: i1, %n: index) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<4xf32> {
    // expected-error @+1 {{not equivalent to the corresponding iter bbArg}}
    scf.yield %t : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
// -----
"""
    run = f"// RUN: mlir-opt %s -split-input-file -verify-diagnostics -p '{pipeline}'\n"
    tool.write("t.mlir", run + refused + failing)
    assert tool.failure("t.mlir")["pass"] == "promote-buffers-to-stack"
    tool.write("t.mlir", run.replace("-verify-diagnostics", "") + refused + failing)
    assert tool.failure("t.mlir")["pass"] == "one-shot-bufferize"
    tool.write("t.mlir", run + refused + "module {}")
    assert "has an expected-error" in tool("replay", "t.mlir", code=1).stderr


def test_a_run_line_that_cannot_be_followed_is_no_pass(tool):
    body = "func.func @f() {\n  return\n}\n"
    tool.write("t.mlir", f"// RUN: sed s/f/g/ %s | mlir-opt -cse\n{body}")
    assert "line 1 cannot be followed" in tool("replay", "t.mlir", code=2).stderr
    tool("replay", "t.mlir", "--pick", 1)


def test_a_log_with_more_reproducers_than_are_kept_does_not_pass(tool):
    block = '{-#\nexternal_resources: {\nmlir_reproducer: {\npipeline: "cse"\n}\n}\n#-}\n'
    tool.write("a.log", "".join(f"module @m{n} {{\n}}\n{block}" for n in range(101)))
    assert "1 more were left out" in tool("replay", "a.log", code=2).stderr


def test_a_parse_error_names_the_line_of_the_log(tool):
    lines = crash("causal-conv-update").read_text().splitlines()
    at = next(n for n, line in enumerate(lines) if "tt.store" in line)
    lines[at] = lines[at].replace("tt.store", "tt.stow")
    lines.insert(at - 3, "step 7 is done")
    tool.write("train.log", "Traceback (most recent call last):\n" * 9 + "\n".join(lines))
    assert f"train.log:{at + 11}: " in tool("replay", "train.log", code=2).stderr


def test_a_string_that_looks_like_a_triton_op_chooses_no_compiler(tool):
    text = '#loc9 = loc("tt.mlir":3:5)\n' + crash("quantized-gemm").read_text()
    result = tool.json("replay", tool.write("in.mlir", text), code=1)
    assert "built-in" in result["results"][0]["compiler"]["name"]


@RELEASES
def test_a_wheel_allows_unregistered_dialects(tool, python):
    tool.write("in.mlir", EMPTY.replace("tt.return", '"some.op"() : () -> ()\ntt.return'))
    flags = ["replay", "in.mlir", "--pipeline", "cse", "--python", python]
    tool(*flags, code=2)
    tool(*flags, "--allow-unregistered-dialect")


def test_a_release_that_is_too_old_is_not_called_broken(tool):
    tool.write("in.mlir", EMPTY)
    said = tool("replay", "in.mlir", "--pipeline", "cse", "--python", OLD, code=3).stderr
    assert "3.2.0 is too old" in said
    assert "no working Triton" not in said


@pytest.mark.usefixtures("own_cache")
def test_a_safe_path_hides_no_worker(tool):
    tool.env["PYTHONSAFEPATH"] = "1"
    tool.write("k.py", f"{PRELUDE}@triton.jit\ndef k(p):\n    tl.arange(0, 3)\nbuild(k)\n")
    tool("--", TRITON, "k.py")
    assert "arange" in tool.read("k.reduced.py")
    tool("replay", crash("causal-conv-update"), code=1)


def test_iree_compile_gets_the_command_that_replays_it(tool):
    command = ["iree-compile", "m.mlir", "--iree-hal-target-device=local", "-o", "m.vmfb"]
    advice = (
        "tri-reduce m.mlir --opt iree-opt --pipeline iree-transformation-pipeline "
        "--opt-arg=--iree-hal-target-device=local"
    )
    assert advice in tool("--", *command, code=2).stderr
    tool.write("a.log", f"Stack dump:\n0.\tProgram arguments: /opt/bin/{' '.join(command)}\n")
    assert advice in tool("a.log", code=2).stderr
    tool.write("m.mlir", "module {}")
    said = tool("replay", "m.mlir", "--pipeline", "iree-op-pipeline-adaptor", code=3).stderr
    assert "--pipeline iree-transformation-pipeline" in said
