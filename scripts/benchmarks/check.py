"""Run programs under `tri-reduce check`, Triton's interpreter and triton-viz's sanitizer.

A run counts only if it exits with 0. Each has an empty Triton cache, so compilation is timed too.

The programs compare their results with PyTorch's, except under the sanitizer, which computes none:
it skips every store, and asks a solver about the addresses. Unless these depend on loaded data, it
traces only one program instance of a launch. There the programs get `--no-compare`, with which
they still compute what they would expect.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from measure import HOME, PROGRAM, Run, print_header, print_row, timed

PROGRAMS = Path(__file__).resolve().with_name("programs")
EMPTY = PROGRAMS / "empty.py"
PYTHON = HOME / "torch/bin/python3"
SANITIZER = HOME / "triton-viz/bin/triton-sanitizer"
TOOLS = ("tri-reduce", "interpreter", "sanitizer")


def command(tool: str, script: Path) -> list[object]:
    if tool == "tri-reduce":
        return [PROGRAM, "check", "--target", "cuda:90", "--", PYTHON, script]
    if tool == "interpreter":
        return ["TRITON_INTERPRET=1", PYTHON, script]
    return [SANITIZER, script, "--no-compare"]


def attempt(tool: str, script: Path, cap: float) -> Run | str:
    """The run if it counts, or else the reason why it does not."""
    with tempfile.TemporaryDirectory() as name:
        log = Path(name, "log")
        # The shell prints the exit status alone, and prints nothing if it is killed at the cap.
        shell = ["sh", "-c", '"$@" >"$0" 2>&1; echo $?', log]
        # A real GPU is hidden, so that every tool works on the CPU.
        settings = ["env", "-u", "TRITON_INTERPRET", "CUDA_VISIBLE_DEVICES="]
        words = [*shell, *settings, f"TRITON_CACHE_DIR={name}/cache", *command(tool, script)]
        done = timed(words, cap, Path(name), watch_memory=True)
        status = done.output.strip()
        # `check` never calls a program with no launch clean.
        if status == ("3" if tool == "tri-reduce" and script == EMPTY else "0"):
            return done
        if not status:
            return f"over {cap:g} s"
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        print(f"{script.stem} fails under {tool}: {last}", file=sys.stderr)
        return f"fails (exit {status})"


def cell(result: Run | str) -> str:
    return result if isinstance(result, str) else f"{result.seconds:.1f} / {result.megabytes}"


def ratio(theirs: Run | str, ours: Run | str) -> str:
    if isinstance(theirs, str) or isinstance(ours, str):
        return "-"
    return f"{theirs.seconds / ours.seconds:.1f} / {theirs.megabytes / ours.megabytes:.1f}"


def ratio_past_imports(results: list[Run | str], imports: list[Run | str]) -> str:
    """The interpreter's time over tri-reduce's, each less that of the empty program."""
    seconds = [
        whole.seconds - empty.seconds
        for whole, empty in zip(results[:2], imports)
        if not isinstance(whole, str) and not isinstance(empty, str)
    ]
    return f"{seconds[1] / seconds[0]:.1f}" if len(seconds) == 2 and min(seconds) > 0 else "-"


def program(name: str) -> Path:
    scripts = {path.stem: path for path in sorted(PROGRAMS.glob("*.py"))}
    if name not in scripts:
        raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(scripts)}")
    return scripts[name]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("programs", nargs="*", type=program, help="default: all")
    parser.add_argument("--cap", type=float, default=120, help="seconds for each run")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="default: all")


def run(options: argparse.Namespace) -> None:
    scripts = [path for path in options.programs or sorted(PROGRAMS.glob("*.py")) if path != EMPTY]
    print("Each cell is seconds / peak MB. A ratio is that tool's figure over tri-reduce's.\n")
    print_header(
        "Program", "tri-reduce", "Interpreter", "Ratio", "Past imports", "Sanitizer", "Ratio"
    )
    imports: list[Run | str] = []
    for script in [EMPTY, *scripts]:
        results = [
            attempt(tool, script, options.cap) if tool in (options.tool or TOOLS) else "not run"
            for tool in TOOLS
        ]
        imports = imports or results
        ours, interpreter, sanitizer = results
        print_row(
            script.stem,
            cell(ours),
            cell(interpreter),
            ratio(interpreter, ours),
            ratio_past_imports(results, imports),
            cell(sanitizer),
            ratio(sanitizer, ours),
        )
