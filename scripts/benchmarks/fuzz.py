"""Fuzz with generated kernels and with mutants of IR, for the same time on one core each."""

import argparse
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.queues import SimpleQueue

from measure import HOME, PROGRAM, ROOT, print_header, print_row, timed

SEEDS = ROOT / "corpus/kernels"
WAYS: dict[str, list[object]] = {
    "generated": ["--generate"],
    "generated-crash": ["--generate", "--oracle", "crash"],
    "guided-mutants": [SEEDS],
    "blind-mutants": [SEEDS, "--no-guidance"],
}
# Each column has this many digits after the point.
COLUMNS = {"Valid inputs a second": 1, "Lines reached": 0, "Buckets": 0, "With a script": 0}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ways", nargs="*", metavar="WAY", help=", ".join(WAYS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--python", default=HOME / "triton-newest/bin/python3")


def _claim_core(free: "SimpleQueue[int]") -> None:
    """Keep this process of the pool, and every run that it starts, on a core of its own."""
    os.sched_setaffinity(0, [free.get()])


def _measure(way: str, seed: int, options: argparse.Namespace) -> list[float]:
    with tempfile.TemporaryDirectory() as store:
        command = [PROGRAM, "fuzz", *WAYS[way], "--store", store, "--python", options.python]
        limits = ["--seed", seed, "--max-time", options.seconds, "-j", 1, "--no-explain"]
        result = json.loads(timed([*command, *limits, "--json"], cap=2 * options.seconds).output)
    if not result.get("coverage"):
        sys.exit(f"the Triton of {options.python} has no line tables, so no lines were counted")
    buckets = result["buckets"]
    figures = [
        result["tried"] / options.seconds,
        result["coverage"]["reached"],
        len(buckets),
        sum(bucket["python"] is not None for bucket in buckets),
    ]
    print(f"{way}, seed {seed}:", *(f"{one:g}" for one in figures), file=sys.stderr)
    return figures


def _spread(values: Sequence[float], digits: int) -> str:
    median, least, most = statistics.median(values), min(values), max(values)
    return f"{median:,.{digits}f} ({least:,.{digits}f} to {most:,.{digits}f})"


def run(options: argparse.Namespace) -> None:
    ways = options.ways or list(WAYS)
    if unknown := set(ways) - set(WAYS):
        sys.exit(f"there is no way '{min(unknown)}'; choose from {', '.join(WAYS)}")
    cores = os.sched_getaffinity(0)
    free: SimpleQueue[int] = multiprocessing.SimpleQueue()
    for core in cores:
        free.put(core)
    with ProcessPoolExecutor(len(cores), initializer=_claim_core, initargs=(free,)) as pool:
        # The ways take turns, so that a change in the machine's speed meets them all.
        runs = {
            (way, seed): pool.submit(_measure, way, seed, options)
            for seed in options.seeds
            for way in ways
        }
    print_header("Inputs", *COLUMNS)
    for way in ways:
        columns = zip(*(runs[way, seed].result() for seed in options.seeds))
        print_row(way, *map(_spread, columns, COLUMNS.values()))
