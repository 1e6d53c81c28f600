"""Reduce generated modules of up to 100,000 ops on the built-in MLIR."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import PROGRAM, print_header, print_row, timed

PIPELINE = "builtin.module(cse,func.func(convert-vector-to-scf))"
# Needles that the failure needs, as in corpus/cases/quantized-gemm. They lie far apart.
MASK = "%mask = vector.create_mask %i, %i : vector<4x4xi1>"
WRITE = (
    "%all = vector.broadcast %a : i32 to vector<4x4xi32>\n"
    "vector.mask %mask { vector.transfer_write %all, %t[%i, %i] "
    ": vector<4x4xi32>, memref<?x?xi32> } : vector<4x4xi1>"
)


def function(name: int, ops: int, *, fails: bool) -> Iterator[str]:
    """Each op uses the one before it and one of the last fifty, so that none is dead."""
    choose = random.Random(name)
    yield f"func.func @g{name}(%v0: i32, %a: i32, %i: index, %t: memref<?x?xi32>) -> i32 {{"
    for n in range(ops):
        kind, other = choose.choice(["addi", "muli", "xori"]), max(0, n - choose.randrange(50))
        yield f"%v{n + 1} = arith.{kind} %v{n}, %v{other} : i32"
        if fails and n in (ops // 3, 2 * ops // 3):
            yield MASK if n == ops // 3 else WRITE
    yield f"return %v{ops} : i32 }}"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 30_000, 100_000])


def run(options: argparse.Namespace) -> None:
    print_header("Functions", "Ops", "Result", "Trials", "Seconds", "Peak MB")
    for spread in (False, True):
        for size in options.sizes:
            count = size // 100 if spread else 1
            lines = [
                line
                for name in range(count)
                for line in function(name, size // count, fails=name == count // 3)
            ]
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "in.mlir").write_text("\n".join(lines))
                command = [PROGRAM, "in.mlir", "--pipeline", PIPELINE, "--json"]
                done = timed(command, folder=Path(folder), watch_memory=True)
            result = json.loads(done.output)
            ops, seconds = result["ops"], f"{done.seconds:.1f}"
            print_row(count, ops["before"], ops["after"], result["trials"], seconds, done.megabytes)
