"""Reduce the corpus with tri-reduce and with other reducers, under one condition."""

from __future__ import annotations

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import CORES, HOME, PROGRAM, Case, print_header, print_row, steady_cases, timed


@dataclass
class Reducer:
    name: str
    # In a folder with in.mlir and test.sh.
    command: list[str]
    upstream_only: bool = False
    # Its candidates have no mlir_reproducer block.
    drops_pipeline: bool = False


def reducers(case: Case, cap: float) -> list[Reducer]:
    ours = [PROGRAM, "in.mlir", "-o", "out.mlir", "--json", "--max-time", str(cap), *case.flags]
    shrinkray = [str(HOME / "bench/bin/shrinkray"), "--ui=basic", f"--parallelism={CORES}"]
    tree = "--reduction-tree=traversal-mode=0 test=./test.sh"
    return [
        Reducer("tri-reduce", ours),
        Reducer("tri-reduce --test", [*ours, "--test", "./test.sh"]),
        Reducer("C-Vise", ["cvise", "--n", str(CORES), "test.sh", "in.mlir"]),
        Reducer("Shrink Ray", [*shrinkray, "./test.sh", "in.mlir"]),
        Reducer("mlir-reduce", ["mlir-reduce-22", "in.mlir", tree, "-o", "out.mlir"], True, True),
    ]


def write_condition(case: Case, reducer: Reducer, folder: Path) -> None:
    """The same kind of failure and message, in the same pass. It keeps each file that holds, so
    that a reducer that is killed or crashes is credited with the smallest that it saw."""
    replay = [PROGRAM, "replay", "--json", "--timeout", "5", *case.flags]
    if reducer.drops_pipeline:
        replay += ["--pipeline", re.findall(r'pipeline: "(.*)"', case.path.read_text())[0]]
    wanted = [f'"{key}": "{case.facts[key]}"' for key in ("kind", "pass")] + [case.facts["message"]]
    checks = " && ".join(f'grep -qF -- {shlex.quote(text)} <<<"$said"' for text in wanted)
    # mlir-reduce takes a status other than 0 to mean interesting.
    holds, fails = (1, 0) if reducer.name == "mlir-reduce" else (0, 1)
    (folder / "held").mkdir()
    (folder / "test.sh").write_text(
        f"#!/bin/bash\nfile=${{1:-in.mlir}}\necho >>{folder}/trials\n"
        f'said=$({shlex.join(replay)} "$file" 2>/dev/null)\n{checks} || exit {fails}\n'
        f'cp "$file" {folder}/$$ && mv {folder}/$$ {folder}/held/\nexit {holds}\n'
    )
    (folder / "test.sh").chmod(0o755)


def count_ops(case: Case, path: Path) -> int:
    """As the compiler counts them, by a reduction that may use no move."""
    command = [PROGRAM, str(path), "--test", "true", "--moves", "drop-options", "--json"]
    done = subprocess.run([*command, "-o", "/dev/null", *case.flags], capture_output=True)
    return int(json.loads(done.stdout)["ops"]["before"])


def measure(case: Case, reducer: Reducer, cap: float) -> str:
    if reducer.upstream_only and case.facts["compiler"].startswith("triton"):
        return "no dialect"
    if not shutil.which(reducer.command[0]):
        print(f"skipped {reducer.name}: {reducer.command[0]} is missing", file=sys.stderr)
        return "not installed"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(case.path, folder / "in.mlir")
        write_condition(case, reducer, folder)
        # Ours stops itself at the cap, and then needs a moment to write its result.
        done = timed(reducer.command, cap + 5 * (reducer.command[0] == PROGRAM), folder)
        if reducer.command[0] == PROGRAM:
            best, trials = folder / "out.mlir", json.loads(done.output)["trials"]
        else:
            time.sleep(1)  # Trials that it started in sessions of their own outlive it.
            held = [case.path, *(folder / "held").iterdir()]
            best = min(held, key=lambda path: path.stat().st_size)
            counter = folder / "trials"
            trials = counter.stat().st_size if counter.exists() else 0
        return f"{count_ops(case, best)} / {best.stat().st_size} / {trials} / {done.seconds:.1f}"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", help="default: all that neither hang nor vary")
    parser.add_argument("--cap", type=float, default=30, help="seconds for each reduction")
    parser.add_argument("--tool", default="", help="only the reducers whose names start with this")


def run(options: argparse.Namespace) -> None:
    cases = steady_cases(options.cases)

    def chosen(case: Case) -> list[Reducer]:
        return [one for one in reducers(case, options.cap) if one.name.startswith(options.tool)]

    print("Each cell is ops / bytes / trials / seconds.\n")
    print_header("Case", "Input", *(one.name for one in chosen(cases[0])))
    for case in cases:
        cells = [measure(case, one, options.cap) for one in chosen(case)]
        print_row(case.name, f"{count_ops(case, case.path)} / {case.path.stat().st_size}", *cells)
