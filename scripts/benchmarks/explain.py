"""Explain failing programs, with the newest release at hand for the table."""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile

from measure import HOME, PROGRAM, print_header, print_row, timed
from source import programs


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", help="default: all that have a Python program")


def run(options: argparse.Namespace) -> None:
    print_header("Case", "Seconds", "Workarounds", "On the newest")
    times = []
    for program in programs(options.cases):
        with tempfile.TemporaryDirectory() as cache:
            command = [PROGRAM, "explain", "--json", "--python", HOME / "triton-newest/bin/python3"]
            done = timed(["env", f"TRITON_CACHE_DIR={cache}", *command, *program.command])
        result = json.loads(done.output)
        times.append(done.seconds)
        newest = result["releases"][-1]["status"]
        print_row(program.name, f"{done.seconds:.1f}", len(result["workarounds"]), newest)
    print_row("**median**", f"{statistics.median(times):.1f}", "", "")
