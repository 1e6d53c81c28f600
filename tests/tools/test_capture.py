import pytest
from driver import CASES, NEWEST, TRITON, crash

KERNEL = CASES / "paged-decode-attention/kernel.py"
PRELUDE = """import sys, triton, triton.language as tl
from triton.backends.compiler import GPUTarget

def build(kernel, target=GPUTarget("hip", "gfx942", 64)):
    signature = {name: "i1" if name == "c" else "*fp32" for name in kernel.arg_names}
    attrs = {(0,): [["tt.pointer_range", 32]]}
    triton.compile(triton.compiler.ASTSource(kernel, signature, {}, attrs), target=target)
"""
FINE = PRELUDE + "@triton.jit\ndef k(p):\n    tl.store(p, 1.0)\nbuild(k)\n"


def assembly(text):
    return (
        f"{PRELUDE}@triton.jit\ndef k(p):\n    x = tl.load(p + tl.arange(0, 64)) * 2\n"
        f'    y = tl.inline_asm_elementwise("{text}", "=r,r", [x], tl.float32, True, 1)\n'
        '    tl.store(p + tl.arange(0, 64), y + 1)\nbuild(k, GPUTarget("cuda", 80, 32))\n'
    )


@pytest.fixture(autouse=True)
def own_cache(tool):
    tool.env["TRITON_CACHE_DIR"] = str(tool.folder / "cache")


def test_a_script_is_reduced_with_its_own_triton(tool):
    tool.env["VIRTUAL_ENV"] = str(NEWEST.parents[1])
    result = tool.json("--", TRITON, KERNEL)
    assert (result["compiler"]["name"], result["logged"]) == ("Triton 3.6.0", "same")
    tool(crash("paged-decode-attention"), "-o", "direct.mlir", "--python", TRITON)
    assert tool.read("kernel.reduced.mlir") == tool.read("direct.mlir")


def test_a_compile_in_a_subprocess_whose_output_is_lost(tool):
    wrapper = tool.script("run.sh", f"'{TRITON}' '{KERNEL}' >/dev/null 2>&1 &\nwait\nexit 9")
    assert "fatPtrs" in tool.json("--", wrapper)["failure"]["message"]


def test_a_failure_that_the_program_swallows(tool):
    script = f"import runpy\ntry: runpy.run_path({str(KERNEL)!r})\nexcept RuntimeError: pass"
    assert "exited with 0, but" in tool("--", TRITON, "-c", script).stderr


def test_a_hang(tool):
    body = "    for i in tl.static_range(40):\n        p = tl.where(tl.load(p) > 0, p + 1, p)\n"
    tool.write(
        "hang.py", f"{PRELUDE}@triton.jit\ndef k(p):\n{body}    tl.store(p, 1.0)\nbuild(k)\n"
    )
    result = tool.json("--timeout", 1, "--moves", "isolate-pass", "--", TRITON, "hang.py")
    assert (result["failure"]["kind"], result["failure"]["pass"]) == (
        "hang",
        "tritonamdgpu-canonicalize-pointers",
    )


def test_an_abort_in_llvm_which_prints_no_reproducer(tool):
    script = """
@tl.core.extern
def of_amd(x, _semantic=None):
    symbols = {(tl.float32,): ("llvm.amdgcn.fract.f32", tl.float32)}
    return tl.core.extern_elementwise("", "", [x], symbols, is_pure=True, _semantic=_semantic)
@triton.jit
def k(p):
    tl.store(p, of_amd(tl.load(p)))
build(k, GPUTarget("cuda", 80, 32))
"""
    tool.write("abort.py", PRELUDE + script)
    result = tool.json("--", TRITON, "abort.py")
    assert (result["failure"]["kind"], result["failure"]["pass"]) == ("fatal-error", "make_ptx")


@pytest.mark.parametrize("python", [TRITON, NEWEST], ids=["pinned", "newest"])
def test_a_failure_of_ptxas(tool, python):
    tool.write("asm.py", assembly("redux.sync.min.f32 $0, $1, 0xff;"))
    result = tool.json("--", python, "asm.py")
    assert (result["failure"]["pass"], result["logged"]) == ("make_cubin", "same")
    assert result["ops"]["after"] <= 6
    assert "--oracle codegen" in result["replay"]


def test_a_cache_does_not_hide_the_failure(tool):
    # This ptxas breaks once the kernel is in the cache.
    (real,) = TRITON.parents[1].glob("lib/*/site-packages/triton/backends/nvidia/bin/ptxas")
    broken = 'echo "ptxas fatal   : Out of order" >&2; exit 255'
    ptxas = tool.script(
        "ptxas", f'[ "$1" = --version ] || [ ! -e broken ] || {{ {broken}; }}\nexec {real} "$@"'
    )
    tool.env["TRITON_PTXAS_PATH"] = str(ptxas)
    tool.write("k.py", assembly("mov.b32 $0, $1;"))
    tool("--", TRITON, "k.py", code=1)
    tool.write("broken", "")
    assert "Out of order" in tool.json("--", TRITON, "k.py")["failure"]["message"]


def test_programs_with_nothing_to_reduce(tool):
    tool.write("site/sitecustomize.py", "print('their own hook ran')")
    tool.env["PYTHONPATH"] = "site"
    said = tool("--", TRITON, tool.write("fine.py", FINE), code=1).stderr
    assert "does not fail" in said
    assert "their own hook ran" in said
    tool.write("bad.py", FINE.replace("1.0", "tl.arange(0, 3)"))
    assert "stage     frontend" in tool("-q", "--", TRITON, "bad.py", code=1).stderr
    assert "no program" in tool("--", "no-such-python", code=3).stderr
    assert "is the input" in tool("-o", "bad.py", "--", TRITON, "bad.py", code=2).stderr


def test_an_opt_command(tool):
    result = tool.json("--", "mlir-opt-19", "--run-reproducer", crash("nbody-integrator"))
    assert result["failure"]["pass"] == "normalize-memrefs"
