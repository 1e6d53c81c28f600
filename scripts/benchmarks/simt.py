"""Emulate the corpus's kernels, beside the time that Triton takes to lower them."""

from __future__ import annotations

import argparse
import json
import statistics
from pathlib import Path

from measure import HOME, PROGRAM, ROOT, print_header, print_row, timed

TARGETS = ["cuda:80", "cuda:90", "hip:gfx942", "hip:gfx950", "hip:gfx1100"]
COLUMNS = ["steps", "compile_seconds", "seconds", "parse_seconds"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", help="default: all of corpus/kernels")


def _measure(folder: Path, target: str, release: str) -> dict[str, float]:
    """Return the best of three runs, each in new processes."""
    command = [PROGRAM, "run", folder / "kernel.ttir", "--launch", folder / "launch.json", "--json"]
    command += ["--device", "simt", "--target", target, "--python", HOME / release / "bin/python3"]
    runs = [json.loads(timed(command).output)["emulation"] for _ in range(3)]
    return {column: min(one[column] for one in runs) for column in COLUMNS}


def _print(name: str, runs: list[dict[str, float]]) -> None:
    steps, lowering, emulation, parsing = (
        statistics.median(one[column] for one in runs) for column in COLUMNS
    )
    rate = statistics.median(one["steps"] / (one["seconds"] - one["parse_seconds"]) for one in runs)
    share = statistics.median(
        one["seconds"] / (one["seconds"] + one["compile_seconds"]) for one in runs
    )
    times = (f"{1000 * seconds:.1f}" for seconds in (lowering, emulation, parsing))
    print_row(name, f"{steps:,.0f}", *times, f"{rate / 1e6:.1f}", f"{share:.0%}")


def run(options: argparse.Namespace) -> None:
    print_header(
        "Kernel",
        "Steps",
        "Triton, ms",
        "Emulation, ms",
        "Of that, parsing",
        "Million steps/s",
        "Share",
    )
    everything = []
    for folder in sorted((ROOT / "corpus/kernels").iterdir()):
        if options.cases and folder.name not in options.cases:
            continue
        # A call of libdevice cannot be lowered for AMD.
        needs_cuda = "__nv_" in (folder / "kernel.ttir").read_text()
        runs = [
            _measure(folder, target, release)
            for target in TARGETS
            for release in ("triton", "triton-newest")
            if target.startswith("cuda") or not needs_cuda
        ]
        _print(folder.name, runs)
        everything += runs
    _print("**median**", everything)
