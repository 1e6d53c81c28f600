"""The benchmarks of docs/performance.md. Each prints a Markdown table."""

import argparse

import barriers
import batch
import big_log
import check
import explain
import fuzz
import hang
import peers
import scale
import shapes
import simt
import simt_gpu
import source
import speed


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    commands = parser.add_subparsers(required=True)
    modules = [speed, peers, source, explain, check, simt, simt_gpu, barriers, scale, shapes]
    for module in (*modules, hang, big_log, batch, fuzz):
        command = commands.add_parser(module.__name__.replace("_", "-"), help=module.__doc__)
        module.add_options(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
