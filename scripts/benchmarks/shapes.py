"""Reduce generated modules with many guards, arguments or cases around one failing op."""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import PROGRAM, print_header, print_row, timed
from scale import MASK, PIPELINE, WRITE

FAILURE = f"{MASK}\n{WRITE}\n"


def function(body: str, arguments: str = "") -> str:
    usual = "%a: i32, %c: i1, %i: index, %t: memref<?x?xi32>"
    return f"func.func @g({arguments}{usual}) {{\n{body}return\n}}\n"


def early_exits(count: int) -> str:
    guards = "".join(f"cf.cond_br %c, ^exit, ^b{n}\n^b{n}:\n" for n in range(count))
    return function(f"{guards}{FAILURE}cf.br ^exit\n^exit:\n")


def nested_ifs(count: int) -> str:
    return function("scf.if %c {\n" * count + FAILURE + "}\n" * count)


def arguments(count: int) -> str:
    uses = "".join(f"vector.print %g{n} : i32\n" for n in range(count))
    return function(uses + FAILURE, "".join(f"%g{n}: i32, " for n in range(count)))


def switch_cases(count: int) -> str:
    cases = ", ".join(f"{n}: ^b{n}" for n in range(count))
    blocks = "".join(
        f"^b{n}:\n{FAILURE if n == count // 3 else ''}vector.print %a : i32\ncf.br ^exit\n"
        for n in range(count)
    )
    return function(f"cf.switch %a : i32, [default: ^exit, {cases}]\n{blocks}^exit:\n")


SHAPES: dict[Callable[[int], str], tuple[int, int]] = {
    early_exits: (30, 300),
    nested_ifs: (30, 300),
    arguments: (2000, 20000),
    switch_cases: (2000, 20000),
}


def add_options(_parser: argparse.ArgumentParser) -> None:
    pass


def run(_options: argparse.Namespace) -> None:
    print_header("Shape", "Count", "Result", "Trials", "Own CPU seconds")
    for shape, counts in SHAPES.items():
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "in.mlir").write_text(shape(count))
                command = [PROGRAM, "in.mlir", "--pipeline", PIPELINE, "-j", "1", "--json"]
                result = json.loads(timed(command, folder=Path(folder)).output)
            name, own = shape.__name__.replace("_", " "), f"{result['own_cpu_seconds']:.2f}"
            print_row(name, count, result["ops"]["after"], result["trials"], own)
