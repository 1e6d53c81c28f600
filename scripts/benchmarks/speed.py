"""Reduce the corpus, and show where the time goes."""

import argparse
import json
import statistics
import tempfile

from measure import PROGRAM, print_header, print_row, steady_cases, timed

REPEATS = 5


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", help="default: all that neither hang nor vary")


def run(options: argparse.Namespace) -> None:
    print_header("Case", "Seconds", "Cold replays", "Compiler's share")
    columns: list[tuple[float, float, float]] = []
    for case in steady_cases(options.cases):
        with tempfile.TemporaryDirectory() as folder:
            command = [PROGRAM, case.path, "-o", f"{folder}/out.mlir", "--json", *case.flags]
            replay = [PROGRAM, "replay", case.path, *case.flags]
            seconds = statistics.median(timed(command).seconds for _ in range(REPEATS))
            cold = statistics.median(timed(replay).seconds for _ in range(REPEATS))
            result = json.loads(timed(command).output)
        own = result["own_cpu_seconds"]
        share = 1 - own / (own + result["compiler_seconds"])
        columns.append((seconds, seconds / cold, share))
        print_row(case.name, f"{seconds:.2f}", f"{seconds / cold:.1f}", f"{share:.0%}")
    seconds, replays, share = map(statistics.median, zip(*columns))
    print_row("**median**", f"{seconds:.2f}", f"{replays:.1f}", f"{share:.0%}")
