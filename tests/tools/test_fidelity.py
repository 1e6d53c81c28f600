"""A result is the input's own bug, and so passes once that is fixed."""

import re
import subprocess

import pytest
from driver import CASES, NEWEST, ROOT, TRITON, crash, reproducer, stripped_triton
from programs import PRELUDE

BLOCKED = (
    "#b = #ttg.blocked<{sizePerThread = [1, 4], threadsPerWarp = [8, 8], warpsPerCTA = [4, 1], "
    "order = [1, 0]}>\n"
)
AMD = (
    'module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32, '
    'ttg.target = "hip:gfx942", "ttg.threads-per-warp" = 64 : i32}'
)
# Triton 3.6.0 schedules the print, and its pipeliner then refuses to predicate it.
PRINTING_LOOP = f"""{BLOCKED}
#m = #ttg.amd_mfma<{{version = 3, warpsPerCTA = [2, 2], instrShape = [16, 16, 16],
  isTransposed = true}}>
!a = tensor<32x32xf16, #ttg.dot_op<{{opIdx = 0, parent = #m, kWidth = 4}}>>
!w = tensor<32x32xf16, #ttg.dot_op<{{opIdx = 1, parent = #m, kWidth = 4}}>>
!c = tensor<32x32xf32, #m>
{AMD} {{
  tt.func @k(%p: tensor<32x32x!tt.ptr<f16>, #b> {{tt.contiguity = dense<[1, 16]> : tensor<2xi32>,
      tt.divisibility = dense<16> : tensor<2xi32>}}, %w: !w, %z: !c, %n: i32) -> !c {{
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %sum = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %z) -> (!c) : i32 {{
      %x = tt.load %p : tensor<32x32x!tt.ptr<f16>, #b>
      tt.print "step" {{hex = false, isSigned = array<i32: 1>}} : %i : i32
      %a = ttg.convert_layout %x : tensor<32x32xf16, #b> -> !a
      %d = tt.dot %a, %w, %acc : !a * !w -> !c
      scf.yield %d : !c
    }}
    tt.return %sum : !c
  }}
}}"""
SCALED_DOT = f"""{PRELUDE}
@triton.jit
def k(p):
    rows, depth = tl.arange(0, 32), tl.arange(0, 64)
    p8 = p.to(tl.pointer_type(tl.uint8))
    a = tl.load(p + rows[:, None] * 64 + depth[None, :]).to(tl.float16)
    b = tl.load(p8 + rows[:, None] * 32 + rows[None, :])
    scale = tl.load(p8 + rows[:, None] * 2 + tl.arange(0, 2)[None, :])
    product = tl.dot_scaled(a, None, "fp16", b, scale, "e2m1")
    tl.store(p + rows[:, None] * 32 + rows[None, :], product)
build(k, GPUTarget("cuda", 80, 32))
"""
TWO_DOTS = f"""{PRELUDE}
@triton.jit
def k(p):
    tile = p + tl.arange(0, 128)[:, None] * 128 + tl.arange(0, 128)[None, :]
    a = tl.load(tile)
    tl.store(tile, tl.dot(tl.dot(a, a), a))
build(k, GPUTarget("cuda", 90, 32), num_ctas=2)
"""


def passes_of(result):
    return re.findall(r"[\w-]{4,}(?=[{,)])", re.sub(r"\{[^}]*\}", "{}", result["pipeline"]))


@pytest.mark.parametrize("name", ["causal-conv-update", "int8-affinity-matmul", "fp4-weight-gemm"])
def test_a_result_passes_on_the_release_with_the_fix(tool, name):
    tool(crash(name), "-o", "out.mlir")
    tool("replay", "out.mlir", "--python", NEWEST)


@pytest.mark.usefixtures("own_cache")
def test_a_kernel_gains_no_argument_that_its_pass_cannot_take_unless_the_search_is_loose(tool):
    tool.write("k.py", TWO_DOTS)
    tool("--no-reduce", "-o", "in.mlir", "--", TRITON, "k.py")

    def takes_tensor(*flags):
        said = tool("in.mlir", "-o", "out.mlir", "-v", *flags).stderr
        assert "triton-nvidia-gpu-plan-cta" in said
        assert ("turned down: unlike the input, it has" in said) == (not flags)
        return re.search(r"%arg\d+: tensor<", tool.read("out.mlir"))

    assert not takes_tensor()
    assert takes_tensor("--loose")


def test_the_pass_that_made_a_refused_schedule_stays(tool):
    pipeline = "tritonamdgpu-schedule-loops{num_stages=2},tritonamdgpu-pipeline"
    tool.write("in.mlir", reproducer(PRINTING_LOOP, pipeline))
    result = tool.json("in.mlir", "-o", "out.mlir")
    assert passes_of(result) == ["tritonamdgpu-schedule-loops", "tritonamdgpu-pipeline"]
    tool("replay", "out.mlir", "--python", NEWEST)
    assert tool.json("in.mlir", "-o", "out.mlir", "--passes-on", NEWEST)["passes_on"]


def test_a_lowering_keeps_its_allocation(tool):
    result = tool.json(crash("mxfp4-linear"), "-o", "out.mlir")
    assert result["passes"]["after"] == 1
    assert "ttg.shared = " in tool.read("out.mlir")


def test_a_parameter_that_this_release_skips_is_kept(tool):
    lenient = PRINTING_LOOP.replace("isTransposed = true", "isTransposed = true, later = 2")
    lenient = re.sub(r",\n +isTransposed", ", isTransposed", lenient)
    pipeline = "tritonamdgpu-schedule-loops{num_stages=2},tritonamdgpu-pipeline"
    result = tool.json(tool.write("in.mlir", reproducer(lenient, pipeline)), "-o", "out.mlir")
    assert "skips these parameters of the input's layouts: later" in result["notes"][0]
    assert "later = 2" in tool.read("out.mlir")


@pytest.mark.usefixtures("own_cache")
def test_a_codegen_result_fails_under_triton_compile_and_its_title_has_the_message(tool):
    tool.write("k.py", SCALED_DOT)
    tool("-o", "reduced.mlir", "--report", "issue.md", "--lit", "test.mlir", "--", TRITON, "k.py")
    report = tool.read("issue.md")
    assert "requires .target sm_89" in report.splitlines()[0]
    assert ".ptx" not in report.splitlines()[0]
    assert "Add a check" in tool.read("test.mlir")
    command = re.search(r"^sed .*\n.*", report, re.MULTILINE)[0]
    environment = {**tool.env, "PATH": f"{TRITON.parent}:{tool.env['PATH']}"}
    done = subprocess.run(
        ["bash", "-c", command], cwd=tool.folder, env=environment, capture_output=True, text=True
    )
    assert "requires .target sm_89" in done.stderr


def test_the_summary_says_how_to_check_a_fix_in_an_earlier_pass(tool):
    result = tool.json(crash("spectral-norm-scale"), "-o", "out.mlir")
    command = result["fix_check"].replace("FIXED_PYTHON", str(TRITON))
    done = subprocess.run(
        ["bash", "-c", f"{ROOT}/build/bin/{command}"], env=tool.env, capture_output=True, text=True
    )
    assert (done.returncode, result["failure"]["pass"] in done.stdout) == (1, True)
    assert "retest" in tool(crash("spectral-norm-scale"), "-o", "out.mlir").stdout
    assert tool.json("out.mlir", "-o", "again.mlir")["fix_check"] is None
    tool.write(
        "two.log",
        crash("paged-decode-attention").read_text() + crash("causal-conv-update").read_text(),
    )
    assert tool.json("two.log", "--pick", 2)["fix_check"].endswith("--pick 2")


def test_passes_on_turns_down_what_the_fix_does_not_cover(tool):
    keep = tool.script("keep", 'grep -q "warp_group_dot " "$1"')
    flags = [ROOT / "corpus/kernels/matmul/sm90.ttgir", "--pipeline", "cse", "--test", keep]
    tool(*flags, "--loose", "-o", "odd.mlir")
    tool("replay", "odd.mlir", "--pipeline", "cse", "--python", NEWEST, code=2)
    done = tool(*flags, "--loose", "-o", "out.mlir", "--passes-on", NEWEST, "-v")
    assert "turned down: on Triton 3.9" in done.stderr
    assert re.search(r"passes on +Triton 3\.9", done.stdout)
    tool("replay", "out.mlir", "--pipeline", "cse", "--python", NEWEST)


def test_passes_on_needs_a_release_on_which_the_input_passes(tool):
    name = crash("causal-conv-update")
    assert (
        "fails on Triton 3.6.0 too" in tool(name, "-o", "o", "--passes-on", TRITON, code=2).stderr
    )
    assert "--passes-on" in tool(name, "-o", "o", "--passes-on", "./none", code=3).stderr
    assert not (tool.folder / "o").exists()


@pytest.mark.usefixtures("own_cache")
def test_passes_on_holds_a_script_too(tool):
    script = CASES / "spectral-norm-scale/kernel.py"
    tool("--passes-on", NEWEST, "-o", "small.py", "--", TRITON, script)
    codes = [
        subprocess.run([python, "small.py"], cwd=tool.folder, env=tool.env, capture_output=True)
        for python in (TRITON, NEWEST)
    ]
    assert [done.returncode != 0 for done in codes] == [True, False]


def test_a_build_with_no_symbols_is_reduced_and_replayed_with_a_word(tool):
    with stripped_triton(tool):
        result = tool.json(crash("causal-conv-update"), "-o", "out.mlir")
        assert result["ops"]["after"] < 10
        assert "libtriton cannot be probed: it has no symbols" in result["notes"][0]
        pipeline = ["--pipeline", "convert-triton-to-tritongpu{target=cuda:80}"]
        said = tool("replay", ROOT / "corpus/kernels/softmax/kernel.ttir", *pipeline).stderr
        assert "num-warps=1 is a guess" in said


def test_a_wrong_result_shows_the_ir_after_the_pass(tool):
    wrong = ROOT / "corpus/miscompiles/likelihood/wrong.mlir"
    flags = ["--oracle", "miscompile", "--moves", "isolate-pass,drop-passes"]
    tool(wrong, *flags, "-o", "out.mlir", "--report", "issue.md", "--lit", "test.mlir")
    before, after = tool.read("issue.md").split("## IR after the passes")
    assert "tri-reduce replay reduced.mlir --oracle miscompile" in before
    assert "tt.func" in after
    assert "Add a check" in tool.read("test.mlir")


def test_the_report_of_a_fault_offers_no_tool_that_cannot_run_it(tool):
    tool.write(
        "in.ttir",
        """tt.func @k(%p: !tt.ptr<f32>) {
  %no = arith.constant false
  tt.assert %no, "never" : i1
  tt.return
}""",
    )
    tool("in.ttir", "--oracle", "fault", "--report", "issue.md", "--lit", "test.mlir")
    assert "--run-reproducer" not in tool.read("issue.md")
    assert "--oracle fault" in tool.read("issue.md")
    assert "Add a check that runs it" in tool.read("test.mlir")


@pytest.mark.parametrize("name", ["attention-layer", "int8-affinity-matmul", "mxfp4-linear"])
def test_the_failures_met_on_the_way_are_the_same_for_every_number_of_jobs(tool, name):
    def finds(jobs):
        result = tool.json(crash(name), "-o", f"j{jobs}.mlir", "-j", jobs)
        return {one["path"].split("/")[-1]: tool.read(one["path"]) for one in result["finds"]}

    assert finds(1) == finds(3) == finds(7)


HEAD = "func.func @f(%a: i32, %c: i1, %i: index, %v: vector<4x4xi32>, %t: memref<?x?xi32>)"
FAILING_WRITE = """%m = vector.create_mask %i, %i : vector<4x4xi1>
vector.mask %m { vector.transfer_write %v, %t[%i, %i] : vector<4x4xi32>, memref<?x?xi32> }
  : vector<4x4xi1>
"""
SHAPES = {
    "exits": lambda n: (
        "".join(f"cf.cond_br %c, ^e, ^b{k}\n^b{k}:\n" for k in range(n))
        + f"{FAILING_WRITE}cf.br ^e\n^e:\n"
    ),
    "nest": lambda n: "scf.if %c {\n} else {\n" * n + FAILING_WRITE + "}\n" * n,
    "cases": lambda n: (
        "cf.switch %a : i32, [default: ^e"
        + "".join(f", {k}: ^b{k}" for k in range(n))
        + "]\n"
        + "".join(f"^b{k}:\n{FAILING_WRITE * (k == n // 3)}cf.br ^e\n" for k in range(n))
        + "^e:\n"
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_guards_take_less_than_twice_the_trials(tool, shape):
    def trials(count):
        tool.write("in.mlir", f"{HEAD} {{\n{SHAPES[shape](count)}return\n}}")
        result = tool.json("in.mlir", "--pipeline", "convert-vector-to-scf", "-j", 1)
        assert result["ops"]["after"] <= 7
        return result["trials"]

    assert trials(150) < 2 * trials(15)


def test_switches_within_switches_and_equal_cases(tool):
    inner = f"scf.index_switch %i case 1 {{\n{FAILING_WRITE}scf.yield\n}} case 2 {{\nscf.yield\n}} default {{\n}}"
    outer = f"scf.index_switch %i case 1 {{\n{inner}\nscf.yield\n}} case 2 {{\nscf.yield\n}} default {{\n}}"
    equal = "cf.switch %a : i32, [default: ^e, 5: ^b, 5: ^e, 5: ^e]\n^b:"
    tool.write("in.mlir", f"{HEAD} {{\n{equal}\n{outer}\ncf.br ^e\n^e:\nreturn\n}}")
    flags = ["--pipeline", "convert-vector-to-scf", "--moves", "drop-cases", "--strict"]
    tool("in.mlir", *flags, "-o", "out.mlir")
    assert (tool.read("out.mlir").count("case "), tool.read("out.mlir").count("5: ")) == (2, 1)


def test_properties_that_are_no_dictionary(tool):
    tool.write("in.mlir", 'module {\n"x.kept"() <42 : i32> : () -> ()\n"x.spare"() : () -> ()\n}')
    keep = tool.script("keep", 'grep -q "x.kept.*42" "$1"')
    tool("in.mlir", "--pipeline", "cse", "--allow-unregistered-dialect", "--test", keep)
    assert "x.spare" not in tool.read("in.reduced.mlir")
