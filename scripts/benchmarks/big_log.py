"""Triage a large log with a failure at its end."""

import argparse
import json
import tempfile
from pathlib import Path

from measure import PROGRAM, ROOT, print_header, print_row, timed

PREFIX = "2026-05-02T10:00:00.1234567Z \x1b[36m(Worker rank={} pid=90)\x1b[0m "
CHATTER = "INFO 05-02 10:00:00 [loop.py:88] step {0}: loss 2.{0}, 412.5 tokens/s, 3 requests"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("megabytes", nargs="*", type=int, default=[100, 1000])


def run(options: argparse.Namespace) -> None:
    failure = (ROOT / "corpus/cases/paged-decode-attention/crash.log").read_text().splitlines()
    block = "".join(PREFIX.format(n % 8) + CHATTER.format(n) + "\n" for n in range(7000))
    print_header("MB", "Reproducers found", "Seconds", "Peak MB")
    for megabytes in options.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "big.log")
            with path.open("w") as log:
                while log.tell() < megabytes * 10**6:
                    log.write(block)
                log.writelines(PREFIX.format(3) + line + "\n" for line in failure)
            done = timed([PROGRAM, "triage", "--no-replay", "--json", path], watch_memory=True)
        found = json.loads(done.output)["inputs"][0]["reproducers"]
        print_row(megabytes, len(found), f"{done.seconds:.1f}", done.megabytes)
