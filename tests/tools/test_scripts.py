"""From a failing program to a script that fails alike on its own."""

import ast
import json
import os
import re
import signal
import subprocess
import time

import pytest
from driver import CASES, NEWEST, OLD, ROOT, TORCH, TRITON
from programs import PRELUDE

PROGRAMS = ROOT / "corpus/programs"
KERNEL = CASES / "spectral-norm-scale/kernel.py"
# Triton 3.6.0 fails to lower this, and 3.9.0 refuses it in the front end.
HISTOGRAM = "tl.histogram(tl.zeros([64], tl.int64), 64)"
NVIDIA = 'GPUTarget("cuda", 90, 32)'

pytestmark = pytest.mark.usefixtures("own_cache")


def alone(tool, name, python=TRITON):
    """Runs a script in an empty folder and with no settings, and returns its errors if it fails."""
    path = tool.write("empty/script.py", tool.read(name))
    env = {"PATH": os.environ["PATH"], "TRITON_CACHE_DIR": str(tool.folder / "cold")}
    done = subprocess.run([python, path], cwd=path.parent, env=env, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def imports_of(script):
    nodes = [n for n in ast.walk(ast.parse(script)) if isinstance(n, (ast.Import, ast.ImportFrom))]
    return {getattr(node, "module", node.names[0].name).partition(".")[0] for node in nodes}


def kernel(body, call="build(k)"):
    return f"{PRELUDE}@triton.jit\ndef k(p):\n    {body}\n{call}\n"


@pytest.mark.parametrize("name", sorted(path.name for path in PROGRAMS.iterdir()))
def test_a_torch_program_becomes_a_small_script_with_no_gpu(tool, name):
    case = json.loads((PROGRAMS / name / "case.json").read_text())
    result = tool.json("--target", case["target"], "--", TORCH, PROGRAMS / name / "main.py")
    python, script = result["python"], tool.read("main.reduced.py")
    assert (python["failure"]["kind"], python["failure"]["pass"]) == (case["kind"], case["pass"])
    assert python["tokens"]["after"] <= case["max_tokens"] < python["tokens"]["before"] / 4
    assert case["message"] in alone(tool, "main.reduced.py")
    assert imports_of(script) == {"triton"}
    assert (tool.folder / "main.reduced.mlir").exists() == (case["pass"] is not None)

    trees = [ast.parse(path.read_text()) for path in (PROGRAMS / name).glob("*.py")]
    functions = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)]
    own = {f.name for f in functions} | {a.arg for f in functions for a in f.args.args}
    names = {node.id for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name)}
    assert {word for word in own & names if len(word) > 1} == set()
    assert "#" not in script
    assert name not in script


def test_the_scales_of_a_dot_shrink_with_its_depth(tool):
    left = "tl.zeros((1, 64, 64), tl.bfloat16), None, 'bf16'"
    right = "tl.zeros((1, 64, 64), tl.float8e4nv), tl.zeros((1, 64, 2), tl.uint8), 'e4m3'"
    call = 'build(k, GPUTarget("cuda", 120, 32))'
    tool.write("main.py", kernel(f"print('', tl.dot_scaled({left}, {right}))", call))
    tool("-o", "small.py", "--", NEWEST, "main.py")
    assert "(1, 32, 1), tl.uint8" in tool.read("small.py")


def test_the_result_is_the_same_for_every_number_of_jobs(tool):
    for jobs in (1, 3):
        tool("-j", jobs, "-o", f"{jobs}.py", "--", TRITON, KERNEL)
    assert tool.read("1.py") == tool.read("3.py")
    assert "isKnownSentinel" in alone(tool, "1.py")
    # That release has the fix.
    assert alone(tool, "1.py", NEWEST) == ""


def test_an_interrupt_leaves_the_best_script_so_far(tool):
    program = CASES / "int8-affinity-matmul/kernel.py"
    process = tool.start("-q", "-j", 1, "-o", "out.py", "--", TRITON, program)
    while not (tool.folder / "out.py").exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    summary, _ = process.communicate()
    assert process.returncode == 130
    assert "stopped early" in summary
    assert "does not dominate" in alone(tool, "out.py")
    assert "affinity" not in tool.read("out.py")


WHOLE = {
    "shapes.py": """
import triton, triton.language as T
from triton.language.extra.libdevice import exp2
from typing import NamedTuple

WIDTH = 32
SCALE = T.constexpr(float("-inf"))

class Strides(NamedTuple):
    row: int
    column: int = 1

@triton.jit
def helper(x):
    return exp2(x) + SCALE
""",
    "main.py": """
import dataclasses, enum
import triton, triton.language as tl
import shapes
from triton.backends.compiler import GPUTarget

SCALE = tl.constexpr(3.0)

class Mode(enum.Enum):
    FAST = 1

FAST = tl.constexpr(Mode.FAST)

@dataclasses.dataclass(frozen=True)
class Tuning:
    unroll: int

@triton.jit(noinline=True)
def helper(x, k: tl.constexpr = 2):
    return x * k * SCALE

@triton.constexpr_function
def doubled(size):
    return size * shapes.WIDTH // 16

def make(activation, extra):
    @triton.jit
    def kernel(p, strides, none, MODE: tl.constexpr, TUNING: tl.constexpr, OUT: tl.constexpr):
        '''A secret docstring.'''
        WIDTH = tl.arange(0, doubled(shapes.WIDTH))  # A secret comment.
        x = activation(tl.load(p + WIDTH * strides.row * strides.column))
        if MODE == FAST and none is None:
            x += helper(tl.load(p)) * TUNING.unroll + extra
        tl.store(p + WIDTH, tl.histogram(x.to(OUT), 64))
    return kernel

source = triton.compiler.ASTSource(
    make(shapes.helper, tl.constexpr(7)),
    {"p": "*fp32", "strides": shapes.Strides("i32", "constexpr"), "none": "constexpr",
     "MODE": "constexpr", "TUNING": "constexpr", "OUT": "constexpr"},
    {(1, 1): 1, "none": None, "MODE": Mode.FAST, "TUNING": Tuning(4), "OUT": tl.int64},
    {(0,): [["tt.divisibility", 16]], (1, 0): [["tt.divisibility", 16]]},
)
triton.knobs.compilation.disable_line_info = True
triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_warps": 2})
""",
}


def test_the_whole_script_compiles_to_the_programs_own_ir(tool):
    for name, text in WHOLE.items():
        tool.write(name, text)
    tool("--no-reduce", "--", TRITON, "main.py")
    script = tool.read("main.reduced.py")
    assert imports_of(script) == {"triton", "collections", "dataclasses", "enum", "os"}
    assert "os.environ['TRITON_DISABLE_LINE_INFO'] = '1'" in script
    assert "secret" not in script
    (tool.folder / "shapes.py").unlink()
    tool("--no-reduce", "-o", "again.mlir", "--", TRITON, "main.reduced.py")

    def without_names(name):
        text = re.sub(r" ?loc\(.*?\)+|^#loc.*\n", "", tool.read(name), flags=re.MULTILINE)
        return re.sub(r'@"[^"]*"|[@%][\w.$-]+', "_", text)

    assert "tt.histogram" in without_names("again.mlir")
    assert without_names("again.mlir") == without_names("main.reduced.mlir")
    assert tool.json("-o", "small.py", "--", TRITON, "main.reduced.py")["python"]["tokens"]["after"] < 30  # fmt: skip


@pytest.mark.parametrize("is_inherited", [False, True])
def test_a_script_sets_the_variables_that_it_needs_and_no_others(tool, is_inherited):
    # Triton reads the first as it loads.
    settings = {"PTXAS_OPTIONS": "--no-such-switch", "AMDGCN_USE_BUFFER_OPS": "0"}
    tool.env.update(settings if is_inherited else {})
    program = kernel("tl.store(p, 1)", f"build(k, {NVIDIA})")
    tool("--", TRITON, tool.write("k.py", f"import os\nos.environ.update({settings})\n{program}"))
    assert re.findall(r"os.environ\['(\w+)'\]", tool.read("k.reduced.py")) == ["PTXAS_OPTIONS"]
    assert "no-such-switch" in alone(tool, "k.reduced.py")


def test_the_users_settings_override_those_of_the_program(tool):
    tool.write("k.py", kernel(f"print('', {HISTOGRAM})", f"build(k, {NVIDIA})"))
    overrides = ["--target", "cuda:80", "--compile-option", "num_warps=2", "--env", "TRITON_X=1"]
    tool("--no-reduce", "-o", "out.py", *overrides, "--", TRITON, "k.py")
    assert "GPUTarget('cuda', 80, 32), options={'num_warps': 2})" in tool.read("out.py")
    assert "os.environ['TRITON_X'] = '1'" in tool.read("out.py")
    result = tool.json("-o", "out.py", "--python", NEWEST, "--", TRITON, "k.py")
    assert "only supports 32-bit" in result["failure"]["message"]


def test_a_kernel_that_asks_the_driver_for_its_target_gets_the_programs(tool):
    body = """tl.static_assert(tl.target_info.is_hip(), "AMD only")
    tl.static_assert(p.dtype.element_ty.is_int(), "no integer")"""
    tool.write("k.py", kernel(body))
    tool("--no-reduce", "--target", "hip:gfx942", "--", TRITON, "k.py")
    assert alone(tool, "k.reduced.py").endswith("no integer\n")
    tool("--target", "hip:gfx942", "--", TRITON, "k.py")
    assert alone(tool, "k.reduced.py").endswith("no integer\n")
    assert "driver" not in tool.read("k.reduced.py")
    # With no GPU and no stand-in, the program itself has no driver.
    assert "AMD only" in tool.json("--", TRITON, "k.py")["failure"]["message"]


def test_another_error_of_the_same_type_is_not_taken_for_the_programs(tool):
    patch = "tl.arange = tl.core.builtin(lambda *_, **__: int('patched'))\n"
    tool.write("k.py", kernel("tl.arange(0, 3)", patch + "build(k)"))
    said = tool("-q", "-o", "out.py", "--", TRITON, "k.py", code=2).stderr
    assert "fails in another way" in said
    assert "at k.py:11 in k: tl.arange(0, 3)" in said
    assert not (tool.folder / "out.py").exists()


@pytest.mark.parametrize(
    ("before", "body", "message", "most_tokens"),
    [
        ("SECRET = tl.constexpr(3)", "SECRET = SECRET * 2\n    tl.store(None, SECRET)", "is_const", 13),
        ("def secret(a, b):\n    return a // b", "tl.store(p, secret(tl.load(p), 2))", "Unsupported function", 15),
        ("", "def secret(x):\n        return x\n    tl.store(p, 1)", "StopIteration", 12),
        ("@triton.jit\ndef g(x, secret, y=1):\n    return x", "tl.store(p, g(p, y=2))", "missing 1 required", 15),
        (
            "@tl.core._aggregate\nclass Secret:\n    'A secret.'\n    secret: tl.tensor\n"
            "    @triton.constexpr_function\n    def __init__(self, secret):\n        self.secret = secret\n"
            "    @triton.jit\n    def wide(self):\n        return self.secret + tl.arange(0, 3)",
            "tl.store(Secret(p).wide(), 1)",
            "power of 2",
            13,
        ),
    ],
    ids=["global-then-local", "no-jit", "nested-def", "argument", "aggregate"],
)  # fmt: skip
def test_what_people_write_is_reduced(tool, before, body, message, most_tokens):
    program = kernel(body).replace("@triton.jit", f"{before}\n@triton.jit")
    python = tool.json("--", TRITON, tool.write("k.py", program))["python"]
    assert message in alone(tool, "k.reduced.py")
    assert (python["tokens"]["after"] <= most_tokens, python["notes"]) == (True, [])
    assert "secret" not in tool.read("k.reduced.py").lower()
    assert python["calls"][-1]["text"] in program


def test_a_front_end_failure_tells_how_the_value_got_there(tool):
    program = PROGRAMS / "dropout-attention-scores"
    options = ["--target", "cuda:90", "--report", "issue.md"]
    python = tool.json(*options, "--", TORCH, program / "main.py")["python"]

    def source(step):
        return (program / step["file"]).read_text().splitlines()[step["line"] - 1].strip()

    assert [call["function"] for call in python["calls"]] == ["attention_forward", "attend", "drop"]
    assert source(python["calls"][-1]).startswith("tl.store(score_cells")
    assert python["value"] == "`score_cells`, the argument `pointer` of tl.store, is None"
    assert [source(step) for step in python["history"][2:4]] == [
        "score_cells = None",
        "if scores is not None:",
    ]
    assert python["history"][-1]["text"] == "the launch passes None for `scores`"

    report = tool.read("issue.md")
    assert re.findall("^### (.*)", report, re.MULTILINE) == [
        "Describe the bug",
        "Environment details",
    ]
    assert report.index(f"```python\n{tool.read('main.reduced.py')}```") < report.index("```text")
    for fact in ("DROPOUT=True", "passes None for `scores`", "Triton: `3.6.0`", "GPU: `cuda:90`"):
        assert fact in report
    assert "PyTorch: `2.11" in report
    assert str(program) not in report


def test_a_report_on_a_pass_has_the_script_and_then_the_ir(tool):
    tool("-o", "out.mlir", "--report", "issue.md", "--", TRITON, KERNEL)
    report = tool.read("issue.md")
    assert report.index("```python") < report.index("<details>") < report.index("```mlir")
    assert sorted(path.name for path in tool.folder.glob("*.py")) == []


@pytest.mark.parametrize(
    ("body", "message", "value", "most_tokens"),
    [
        ("tl.store(p, missing + 1)", "missing is not defined", None, 8),
        ("tl.static_assert(tl.arange(0, 8).shape[0] < 4, 'too wide')", "too wide", None, 16),
        (
            "total = 0\n    for i in range(4):\n        total += tl.load(p)\n    tl.store(p, total)",
            "Loop-carried variable",
            None,
            30,
        ),
        (
            "wide = tl.arange(0, 8)\n    tl.store(p, wide + tl.arange(0, 4))",
            "incompatible dimensions",
            "`wide` is a tensor of 8 int32; `tl.arange(0, 4)` is a tensor of 4 int32",
            22,
        ),
    ],
    ids=["name", "static-assert", "loop", "shape"],
)
def test_an_exception_of_the_front_end_is_held(tool, body, message, value, most_tokens):
    result = tool.json("--", TRITON, tool.write("k.py", kernel(body)))
    assert result["failure"]["kind"] == "frontend-exception"
    assert message in result["failure"]["message"]
    assert message.removeprefix("missing") in alone(tool, "k.reduced.py")
    assert result["python"]["tokens"]["after"] <= most_tokens
    assert value is None or result["python"]["value"] == value


def test_a_failure_in_a_kernel_that_inductor_wrote(tool):
    program = """import torch
@torch.compile
def quantize(x):
    return (x / x.abs().amax(dim=-1, keepdim=True)).to(torch.float8_e4m3fnuz)
quantize(torch.randn(64, 512, device="cuda"))
"""
    result = tool.json("--target", "cuda:90", "--", TORCH, tool.write("main.py", program))
    (compilation,) = result["failures"][0]["compilations"]
    assert compilation["kernel"].startswith("triton_")
    assert compilation["fate"] == "ended-process"
    assert re.fullmatch(
        r"the parameter `out_ptr\d` has the type '\*fp8e4b8'", result["python"]["value"]
    )
    assert "fp8e4b8 not supported" in alone(tool, "main.reduced.py")
    assert imports_of(tool.read("main.reduced.py")) == {"triton"}


GLUON = """
import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.experimental.gluon._runtime import GluonASTSource
from triton.experimental.gluon.language.nvidia.hopper import mbarrier

@gluon.jit
def fetch(view):
    tile = gl.allocate_shared_memory(gl.float16, [64, 64], {layout})
    {statement}

@gluon.jit
def kernel(view, p):
    gl.store(p, 1)
    fetch(view)

layout = gl.NVMMASharedLayout(swizzle_byte_width=128, element_bitwidth=16, rank=2)
source = GluonASTSource(kernel, {{"view": f"tensordesc<fp16[64, 64],{{layout!r}}>", "p": "*i32"}})
triton.compile(source, target=GPUTarget("cuda", 90, 32))
"""


@pytest.mark.parametrize(
    ("python", "layout", "statement", "kind"),
    [
        (TRITON, "view.layout", "mbarrier.init(tile, 1)", "frontend-verifier"),
        (NEWEST, "gl.SwizzledSharedLayout(1, 1, 1, [0])", "tile.reshape([4096])", "frontend-abort"),
    ],
    ids=["verifier", "abort"],
)
def test_the_front_end_fails_without_an_exception(tool, python, layout, statement, kind):
    tool.write("k.py", GLUON.format(layout=layout, statement=statement))
    result = tool.json("--", python, "k.py")
    assert result["failure"]["kind"] == kind
    assert [call["function"] for call in result["python"]["calls"]] == ["kernel", "fetch"]
    assert "tile" in result["python"]["value"]
    assert result["failure"]["message"][:30] in alone(tool, "k.reduced.py", python)
    assert "store" not in tool.read("k.reduced.py")


def test_a_release_that_cannot_replay_ir_gets_a_script(tool):
    body = """tile = tl.arange(0, 8)[:, None] * 512 + tl.arange(0, 512)[None, :]
    best = tl.zeros((8,), tl.float32)
    for i in range(4):
        best = 2.0 * tl.max(tl.load(p + i * 4096 + tile), axis=1)
    tl.store(p + tl.arange(0, 8), best)"""
    call = """from triton.backends.compiler import AttrsDescriptor
source = triton.compiler.ASTSource(k, {"p": "*fp32"}, {}, AttrsDescriptor.from_hints({0: 16}))
triton.compile(source, target=GPUTarget("cuda", 80, 32))"""
    tool.write("k.py", kernel(body, call))
    assert "Triton 3.2.0 is too old" in tool("--no-reduce", "--", OLD, "k.py").stderr
    assert "accumOperand" in alone(tool, "k.reduced.py", OLD)
    assert "tt.divisibility" in tool.read("k.reduced.py")
    assert alone(tool, "k.reduced.py", NEWEST) == ""

    result = tool.json("-o", "k.mlir", "--", OLD, "k.py", code=3)
    assert "Triton 3.2.0 is too old" in result["error"]
    assert result["python"]["tokens"]["after"] < result["python"]["tokens"]["before"]
    assert "accumOperand" in alone(tool, result["python"]["output"], OLD)


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (
            "import argparse\nSIZES = tl.constexpr(argparse.Namespace(bins=64))\n"
            + kernel(f"print('', {HISTOGRAM} + SIZES.value.bins)", f"build(k, {NVIDIA})"),
            "the global SIZES is or holds an object of type argparse.Namespace",
        ),
        (
            "import triton\n@triton.constexpr_function\ndef one():\n    import sizes\n    return 1\n"
            + kernel(f"print('', {HISTOGRAM} + one())", f"build(k, {NVIDIA})"),
            "the global one is or holds one, which imports sizes",
        ),
        (
            kernel(f"print('', {HISTOGRAM})", "")
            + "from triton.compiler import compiler\nfrom triton._C.libtriton import passes\n"
            + "passes.common.add_licm = lambda pm: passes.ttgpuir.add_coalesce(pm)\n"
            + "passes.ttir.add_combine = lambda pm: passes.ttgpuir.add_coalesce(pm)\n"
            + f"build(k, {NVIDIA})",
            "The program may have changed Triton itself",
        ),
        (
            "import triton\nfrom triton.backends.compiler import GPUTarget\n"
            f"triton.compile('k.ttir', target={NVIDIA})",
            "it was compiled from IR, and so has no Python source",
        ),
    ],
    ids=["global", "import", "patched", "no-source"],
)
def test_without_a_script_the_cause_is_named_and_the_ir_is_written(tool, program, cause):
    tool.write("k.py", "import triton.language as tl\n" + program)
    tool.write("sizes.py", "")
    tool.write(
        "k.ttir",
        "module { tt.func public @k(%x: tensor<64xi64>, %p: tensor<64x!tt.ptr<i32>>) {\n"
        "%0 = tt.histogram %x : tensor<64xi64> -> tensor<64xi32>\n"
        "tt.store %p, %0 : tensor<64x!tt.ptr<i32>>\ntt.return } }",
    )
    assert cause in tool("--", TRITON, "k.py").stderr
    (tool.folder / "k.reduced.mlir").unlink()
    assert cause in tool.json("--emit", "python", "--", TRITON, "k.py", code=2)["error"]
    assert [path.name for path in tool.folder.glob("*.reduced.*y")] == []
    tool("replay", "k.reduced.mlir", code=1)


def test_the_ir_that_stands_in_for_a_script_overwrites_no_input(tool):
    tool.write("k.reduced.mlir", "mine")
    program = "import argparse, triton.language as tl\nN = tl.constexpr(argparse.Namespace(n=1))\n"
    tool.write(
        "k.py", program + kernel(f"print('', {HISTOGRAM} + N.value.n)", f"build(k, {NVIDIA})")
    )
    said = tool("--emit", "python", "--", TRITON, "k.py", "k.reduced.mlir", code=2).stderr
    assert "is the input" in said
    assert tool.read("k.reduced.mlir") == "mine"


def test_an_error_in_reducing_the_ir_is_not_hidden_by_the_script(tool):
    program = CASES / "int8-affinity-matmul/kernel.py"
    said = tool("--strict", "--", TRITON, program, code=2).stderr
    assert "made an invalid candidate" in said


def test_a_kernel_with_no_source(tool):
    said = tool("-q", "--", TRITON, "-c", kernel("pass"), code=1).stderr
    assert "The kernel has no source that Triton can read" in said
    assert "grid" not in said


def test_no_file_of_the_program_is_overwritten(tool):
    tool.write("helpers.py", "VALUE = 1\n")
    tool.write("test_k.py", "import helpers\n" + kernel("tl.store(None, 1)"))
    for flag in ("-o", "--report"):
        said = tool(flag, "helpers.py", "--", TRITON, "test_k.py", code=2).stderr
        assert "may be a file of the program" in said
    assert tool.read("helpers.py") == "VALUE = 1\n"
    # An earlier result may be replaced. Pytest would collect one whose name starts with test_.
    for _ in range(2):
        assert tool.json("--no-reduce", "--", TRITON, "test_k.py")["output"] == "k.reduced.py"


def test_ir_is_asked_of_a_failure_that_has_none(tool):
    tool.write("k.py", kernel("tl.store(None, 1)"))
    done = tool("-q", "-o", "out.mlir", "--", TRITON, "k.py", code=1)
    assert "failed in the front end, before any pass" in done.stderr
    assert "wrote     k.reduced.py" in done.stdout
    assert not (tool.folder / "out.mlir").exists()
    assert "needs a program" in tool("--emit", "python", "k.py", code=2).stderr
    said = tool("--emit", "python", "--test", "true", "--", TRITON, "k.py", code=2).stderr
    assert "--test judges IR" in said


@pytest.mark.parametrize(
    ("facts", "target"),
    [("GPU: AMD MI300X", "hip:gfx942"), ("ptxas --gpu-name=sm_89", "cuda:89"), ("", "cuda:90")],
)
def test_python_in_an_issue_gets_a_command_and_is_never_run(tool, facts, target):
    code = kernel("pass", "open('ran', 'w')")
    tool.write("issue.md", f"This crashes:\n```python\n{code.replace('gfx942', '')}```\n{facts}\n")
    command = f"tri-reduce --target {target} -- python repro.py"
    assert command in tool("issue.md", code=2).stderr
    assert tool.json("triage", "issue.md")["inputs"][0]["command"] == command
    assert "-- python k.py" in tool(tool.write("k.py", code).name, code=2).stderr
    assert not (tool.folder / "ran").exists()
