"""Fuzz with generated kernels and with mutants of IR, for the same time."""

import argparse
import json
import statistics
import tempfile
from collections.abc import Sequence
from typing import Any

from measure import HOME, PROGRAM, ROOT, print_header, print_row, timed

SEEDS = ROOT / "corpus/kernels"
WAYS: dict[str, list[object]] = {
    "generated": ["--generate"],
    "generated-crash": ["--generate", "--oracle", "crash"],
    "guided-mutants": [SEEDS],
    "blind-mutants": [SEEDS, "--no-coverage"],
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ways", nargs="*", metavar="WAY", help=", ".join(WAYS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--python", default=HOME / "triton-newest/bin/python3")


def _measure(flags: Sequence[object], seed: int, options: argparse.Namespace) -> list[Any]:
    with tempfile.TemporaryDirectory() as store:
        command = [PROGRAM, "fuzz", *flags, "--store", store, "--python", options.python, "--json"]
        limits = ["--seed", seed, "--max-time", options.seconds, "--no-explain"]
        result = json.loads(timed([*command, *limits], cap=2 * options.seconds).output)
    buckets = result["buckets"]
    return [
        result["tried"] / options.seconds,
        result.get("coverage", {}).get("reached"),
        len(buckets),
        sum(bucket["python"] is not None for bucket in buckets),
    ]


def _spread(values: Sequence[Any], digits: int) -> str:
    if None in values:
        return "not measured"
    median, least, most = statistics.median(values), min(values), max(values)
    return f"{median:,.{digits}f} ({least:,.{digits}f} to {most:,.{digits}f})"


def run(options: argparse.Namespace) -> None:
    print_header("Inputs", "Valid inputs a second", "Lines reached", "Buckets", "With a script")
    for way in options.ways or WAYS:
        rates, *counts = zip(*(_measure(WAYS[way], seed, options) for seed in options.seeds))
        print_row(way, _spread(rates, 1), *(_spread(values, 0) for values in counts))
