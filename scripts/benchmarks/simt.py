"""Emulate the corpus's kernels, beside the time that Triton takes to lower them."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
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


def _print_large_grid() -> None:
    """Run the softmax of many rows of zeros, on one core and on two."""
    rows = 50_000
    print_header(f"Softmax of {rows:,} blocks", "Cores", "Emulation, s", "Million steps/s")
    python = HOME / "triton/bin/python3"
    with tempfile.TemporaryDirectory() as folder:
        save = f"import numpy; numpy.save('x.npy', numpy.zeros(({rows}, 100), 'f4'))"
        subprocess.run([HOME / "tools/bin/python3", "-c", save], cwd=folder, check=True)
        launch = Path(folder, "launch.json")
        launch.write_text(json.dumps({"grid": [rows], "args": ["x.npy", "x.npy", 100]}))
        command = [PROGRAM, "run", ROOT / "corpus/kernels/softmax/kernel.ttir", "--launch", launch]
        command += ["--device", "simt", "--python", python, "--json", "--target"]
        for target in ("cuda:90", "hip:gfx942"):
            for cores, listed in enumerate(["0", "0,1"], 1):
                one = json.loads(timed(["taskset", "-c", listed, *command, target]).output)[
                    "emulation"
                ]
                print_row(
                    target,
                    cores,
                    f"{one['seconds']:.2f}",
                    f"{one['steps'] / one['seconds'] / 1e6:.1f}",
                )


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
    print()
    _print_large_grid()
