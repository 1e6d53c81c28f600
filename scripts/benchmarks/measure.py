"""What the benchmarks share."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TRI_REDUCE", str(ROOT / "build/bin/tri-reduce"))
HOME = Path(os.environ["TRI_REDUCE_HOME"])
CORES = 2


@dataclass
class Case:
    name: str
    path: Path
    facts: dict[str, Any]

    @property
    def flags(self) -> list[str]:
        compiler = self.facts["compiler"]
        if compiler.startswith("triton"):
            return ["--python", str(HOME / compiler / "bin/python3")]
        return [] if compiler == "builtin" else ["--opt", compiler]


def steady_cases(names: Sequence[str]) -> list[Case]:
    """The named cases, or all that neither hang nor vary: those cost what their limits say."""
    cases = [
        Case(path.parent.name, path.with_name("crash.mlir"), json.loads(path.read_text()))
        for path in sorted(ROOT.glob("corpus/cases/*/case.json"))
    ]
    if names:
        return [case for case in cases if case.name in names]
    return [case for case in cases if case.facts["message"] and "oracle" not in case.facts]


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: int = 0


def _resident_megabytes(pid: int) -> int:
    """Of the process and its descendants. A page that several share is counted once."""
    try:
        rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
        lists = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = sum(int(size) for size in re.findall(r"^Pss: +(\d+)", rollup, re.MULTILINE)) // 1024
    return own + sum(_resident_megabytes(int(child)) for child in " ".join(lists).split())


def timed(
    command: Sequence[object],
    cap: float = 600,
    folder: Path | None = None,
    *,
    watch_memory: bool = False,
) -> Run:
    """Run `command` on two cores. At the cap it is killed, with its children."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:CORES]))
    with tempfile.TemporaryFile("w+") as output:
        start = time.monotonic()
        process = subprocess.Popen(
            ["taskset", "-c", cores, *map(str, command)],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # Popen.wait polls, which is too coarse for runs of a tenth of a second.
        signal.signal(signal.SIGALRM, lambda *_: os.killpg(process.pid, signal.SIGKILL))
        signal.setitimer(signal.ITIMER_REAL, cap)
        peak = 0
        while watch_memory and process.poll() is None:
            peak = max(peak, _resident_megabytes(process.pid))
            time.sleep(0.05)
        process.wait()
        signal.setitimer(signal.ITIMER_REAL, 0)
        seconds = time.monotonic() - start
        output.seek(0)
        return Run(output.read(), seconds, peak)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")
