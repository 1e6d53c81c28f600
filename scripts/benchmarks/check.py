"""Run programs under `tri-reduce check`, Triton's interpreter and triton-viz's sanitizer.

A run counts only if it exits with 0. Each has an empty Triton cache, so compilation is timed too.

The programs compare their results with PyTorch's, except under the sanitizer, which computes none:
it skips every store, and asks a solver about the addresses. Unless these depend on loaded data, it
traces only one program instance of a launch. There the programs get `--no-compare`, with which
they still compute what they would expect.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from measure import HOME, PROGRAM, print_header, print_row, timed

PROGRAMS = Path(__file__).resolve().with_name("programs")
RUNNER = PROGRAMS.with_name("past_imports.py")
PYTHON = HOME / "torch/bin/python3"
SANITIZER = HOME / "triton-viz/bin/triton-sanitizer"
TOOLS = ("tri-reduce", "interpreter", "sanitizer")


class Cost(NamedTuple):
    seconds: float
    past_imports: float
    megabytes: float


def command(tool: str, *program: Path) -> list[object]:
    if tool == "tri-reduce":
        return [PROGRAM, "check", "--target", "cuda:90", "--", PYTHON, *program]
    if tool == "interpreter":
        return ["TRITON_INTERPRET=1", PYTHON, *program]
    return [SANITIZER, *program, "--no-compare"]


def attempt(tool: str, script: Path, cap: float) -> Cost | str:
    """Return the cost of a run if it counts, or else the reason why it does not."""
    with tempfile.TemporaryDirectory() as name:
        log, seconds = Path(name, "log"), Path(name, "seconds")
        # The shell prints the exit status alone, and prints nothing if it is killed at the cap.
        shell = ["sh", "-c", '"$@" >"$0" 2>&1; echo $?', log]
        # A real GPU is hidden, so that every tool works on the CPU.
        settings = ["env", "-u", "TRITON_INTERPRET", "CUDA_VISIBLE_DEVICES="]
        settings.append(f"TRITON_CACHE_DIR={name}/cache")
        words = [*shell, *settings, *command(tool, RUNNER, seconds, script)]
        done = timed(words, cap, Path(name), watch_memory=True)
        status = done.output.strip()
        # `check` exits with 0 even if the program's own comparison fails, but then it has no time.
        if status == "0" and seconds.exists():
            return Cost(done.seconds, float(seconds.read_text()), done.megabytes)
        if not status:
            return f"over {cap:g} s"
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        print(f"{script.stem} fails under {tool}: {last}", file=sys.stderr)
        return "fails"


def median(runs: list[Cost | str]) -> Cost | str:
    reasons = [run for run in runs if isinstance(run, str)]
    costs = [run for run in runs if isinstance(run, Cost)]
    return reasons[0] if reasons else Cost(*map(statistics.median, zip(*costs)))


def cell(cost: Cost | str) -> str:
    if isinstance(cost, str):
        return cost
    return f"{cost.seconds:.1f} / {cost.past_imports:.1f} / {cost.megabytes:.0f}"


def ratio(theirs: Cost | str, ours: Cost | str) -> str:
    if isinstance(theirs, str) or isinstance(ours, str):
        return "-"
    return f"{theirs.seconds / ours.seconds:.1f} / {theirs.past_imports / ours.past_imports:.1f}"


def program(name: str) -> Path:
    scripts = {path.stem: path for path in sorted(PROGRAMS.glob("*.py"))}
    if name not in scripts:
        raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(scripts)}")
    return scripts[name]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("programs", nargs="*", type=program, help="default: all")
    parser.add_argument("--cap", type=float, default=120, help="seconds for each run")
    parser.add_argument("--runs", type=int, default=3, help="runs of which the median is taken")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="default: all")


def run(options: argparse.Namespace) -> None:
    print("A tool's cell is seconds / seconds past the imports / peak MB.")
    print("A ratio is that tool's two times over tri-reduce's.\n")
    print_header("Program", "tri-reduce", "Interpreter", "Ratio", "Sanitizer", "Ratio")
    chosen = options.tool or TOOLS
    for script in options.programs or sorted(PROGRAMS.glob("*.py")):
        # The tools take turns, so that a slow minute of the machine weighs on all of them.
        rounds = [
            [attempt(tool, script, options.cap) if tool in chosen else "not run" for tool in TOOLS]
            for _ in range(max(options.runs, 1))
        ]
        ours, interpreter, sanitizer = (median(list(runs)) for runs in zip(*rounds))
        print_row(
            script.stem,
            cell(ours),
            cell(interpreter),
            ratio(interpreter, ours),
            cell(sanitizer),
            ratio(sanitizer, ours),
        )
