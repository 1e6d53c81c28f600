"""Bucket a folder of reproducers into a store, with no reduction."""

import argparse
import itertools
import re
import tempfile
from pathlib import Path

from measure import HOME, PROGRAM, print_header, print_row, steady_cases, timed


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("counts", nargs="*", type=int, default=[1000, 10000])


def run(options: argparse.Namespace) -> None:
    cases = [case for case in steady_cases([]) if case.facts["compiler"] in ("builtin", "triton")]
    print_header("Reproducers", "Buckets", "Seconds", "Peak MB")
    for count in options.counts:
        with tempfile.TemporaryDirectory() as name:
            inputs = Path(name, "inputs")
            inputs.mkdir()
            for number, case in zip(range(count), itertools.cycle(cases)):
                # No two are equal, so that nothing can be remembered.
                text = re.sub(r"@(\w+)", rf"@\1_{number}", case.path.read_text())
                (inputs / f"{number}.mlir").write_text(text)
            command = [PROGRAM, "triage", inputs, "--store", Path(name, "store"), "--no-reduce"]
            done = timed(
                [*command, "--python", HOME / "triton/bin/python3"], cap=3600, watch_memory=True
            )
        buckets = done.output.splitlines()[-1].split()[0]
        print_row(count, buckets, f"{done.seconds:.0f}", done.megabytes)
