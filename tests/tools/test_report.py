import os
import re
import shutil
import subprocess

import pytest
from driver import CASES, TRITON, crash, reproducer
from markdown_it import MarkdownIt
from programs import PRELUDE


def blocks(report):
    return [token for token in MarkdownIt().parse(report) if token.type == "fence"]


def test_a_report_has_its_parts_and_no_home_folder(tool):
    script = tool.folder / "home/alex/kernel.py"
    script.parent.mkdir(parents=True)
    shutil.copy(CASES / "paged-decode-attention/kernel.py", script)
    tool(
        "-o",
        "out.mlir",
        "--report",
        "issue.md",
        "--skip-moves",
        "drop-locations",
        "--",
        TRITON,
        script,
    )
    report = tool.read("issue.md")
    assert report.startswith("# `assertion in tritonamdgpu-canonicalize-pointers")
    assert "triton-opt --run-reproducer reduced.mlir" in report
    assert "Triton 3.6.0" in report
    assert re.search(r"kernel\.py:\d+: tl\.store", report)
    assert "/alex/" in tool.read("out.mlir")
    assert "alex" not in report
    assert str(TRITON) not in report
    (ir,) = [block.content for block in blocks(report) if block.info == "mlir"]
    assert "fatPtrs" in tool.failure(tool.write("reduced.mlir", ir))["message"]


@pytest.mark.parametrize("route", ["file", "output-of-a-program", "compiled-by-a-program"])
def test_a_location_alone_does_not_get_a_file_quoted(tool, route):
    private = tool.write("data/alex/settings.py", 'TOKEN = "made-up"  # error: made-up\n')
    text = crash("paged-decode-attention").read_text()
    text = re.sub(r"(?m)(tt\.(?:store|addptr) .*)$", rf'\1 loc("{private}":1:1)', text)
    tool.write("in.mlir", text)
    tool.write("in.ttir", text.split("{-#")[0])
    compiling = f"{PRELUDE}triton.compile('in.ttir', target=GPUTarget('hip', 'gfx942', 64))"
    source = {
        "file": ["in.mlir"],
        "output-of-a-program": ["--", "sh", "-c", "cat in.mlir; exit 1"],
        "compiled-by-a-program": ["--", TRITON, tool.write("compile.py", compiling)],
    }[route]
    tool("-o", "out.mlir", "--report", "issue.md", "--skip-moves", "drop-locations", *source)
    report = tool.read("issue.md")
    assert "made-up" not in report
    assert "alex" not in report
    # Triton gives IR from a file that file's own locations.
    assert "settings.py:1\n" in report or route == "compiled-by-a-program"


def test_the_command_for_a_codegen_failure_needs_only_triton(tool):
    tool(crash("ema-observer"), "--oracle", "codegen", "-o", "reduced.mlir", "--report", "issue.md")
    command = next(block.content for block in blocks(tool.read("issue.md")) if block.info == "sh")
    env = {
        **os.environ,
        "PATH": f"{TRITON.parent}:{os.environ['PATH']}",
        "TRITON_CACHE_DIR": "cache",
    }
    done = subprocess.run(["sh", "-c", command], cwd=tool.folder, env=env, capture_output=True)
    assert b"could not find LLVM intrinsic" in done.stderr


def hostile(text):
    body = "%0 = memref.alloc() : memref<memref<?xi32>>\nreturn"
    ir = f'func.func @f() attributes {{a.b = "{text}"}} {{\n{body}\n}}'
    return reproducer(ir, "func.func(promote-buffers-to-stack)")


def test_no_text_breaks_out_of_its_fence(tool):
    attack = "```` <img src=x> @everyone [a](b)"
    tool.write(
        "in.log",
        f"a: f.cpp:1: g(): Assertion `{attack}' failed.\n{hostile(attack)}".replace(
            "````", "`` `` `"
        ),
    )
    tool.write("in.mlir", hostile(attack))
    for name in ("in.log", "in.mlir"):
        tool(name, "--report", "issue.md", "--moves", "drop-passes")
        page = MarkdownIt().render(tool.read("issue.md"))
        assert "@everyone" in page
        assert "@everyone" not in re.sub(r"(?s)<code.*?</code>", "", page)


def test_a_report_fits_into_an_issue(tool):
    tool(
        tool.write("in.mlir", hostile("x" * 70000)),
        "--report",
        "issue.md",
        "--moves",
        "drop-passes",
    )
    assert len(tool.read("issue.md")) < 65536
    assert "attach" in tool.read("issue.md")


def test_the_lit_test_fails_until_the_bug_is_gone(tool):
    tool(crash("radix-sort"), "-o", "out.mlir", "--lit", "test.mlir")
    env = {**os.environ, "PATH": f"/usr/lib/llvm-22/bin:{os.environ['PATH']}"}

    def run(text):
        line = (
            text.splitlines()[0]
            .removeprefix("// RUN:")
            .replace("%s", str(tool.write("t.mlir", text)))
        )
        return subprocess.run(["bash", "-o", "pipefail", "-c", line], env=env, capture_output=True)

    assert b"data layout information" in run(tool.read("test.mlir")).stderr
    assert (
        run(tool.read("test.mlir").replace("memref<memref<?xi32>>", "memref<i32>")).returncode == 0
    )
    assert tool.failure("test.mlir")["pass"] == "promote-buffers-to-stack"


def test_results_do_not_overwrite_each_other(tool):
    assert "path of its own" in tool(crash("radix-sort"), "-o", "a", "--lit", "./a", code=2).stderr
