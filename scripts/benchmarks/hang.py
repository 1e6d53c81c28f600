"""Reduce the hangs of the corpus, with the default limit and with a short one."""

import argparse
import json
import tempfile

from measure import PROGRAM, print_header, print_row, steady_cases, timed

CASES = ["bytecode-vm", "nucleus-sampling"]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", nargs="*", default=CASES)


def run(options: argparse.Namespace) -> None:
    print_header("Case", "`--timeout`", "Ops", "Result", "Trials", "Seconds")
    for case in steady_cases(options.cases):
        for limit in ([], ["--timeout", "1"]):
            with tempfile.TemporaryDirectory() as folder:
                output = f"{folder}/out.mlir"
                done = timed([PROGRAM, case.path, "-o", output, "--json", *limit, *case.flags])
            result = json.loads(done.output)
            ops, seconds = result["ops"], f"{done.seconds:.0f}"
            given = limit[1] if limit else "none"
            print_row(case.name, given, ops["before"], ops["after"], result["trials"], seconds)
