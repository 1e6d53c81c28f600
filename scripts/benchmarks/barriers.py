"""Delete one barrier at a time from the corpus's kernels, and count the races that are found."""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import HOME, PROGRAM, ROOT, print_header, print_row

TARGETS = ["cuda:80", "cuda:90", "hip:gfx942", "hip:gfx1100"]


@dataclass(frozen=True)
class Variant:
    kernel: str
    target: str
    barrier: int = 0

    def write(self, folder: Path, name: str) -> Path:
        shutil.copytree(ROOT / "corpus/kernels" / self.kernel, folder)
        shutil.copy(folder / "launch.json", folder / "kernel.launch.json")
        path = folder / "kernel.ttir"
        text = re.sub(r"(tt\.func public @)\w+", rf"\g<1>{name}", path.read_text())
        path.write_text(f"{text}// tri-reduce: --target {self.target}\n")
        return path


def _emulate(variants: list[Variant], names: list[str], folder: Path, python: Path) -> list[Any]:
    """Return the replay of each variant, with its kernel given the name beside it."""
    paths = [
        str(one.write(folder / f"{number}-{name}", name))
        for number, (one, name) in enumerate(zip(variants, names))
    ]
    shutil.copy(Path(__file__).with_name("barrier_hook.py"), folder / "sitecustomize.py")
    command = [PROGRAM, "triage", *paths, "--oracle", "miscompile", "--device", "simt", "--json"]
    done = subprocess.run(
        [*command, "--quiet", "--python", str(python)],
        env={**os.environ, "PYTHONPATH": str(folder), "BARRIER_COUNTS": str(folder)},
        stdout=subprocess.PIPE,
        check=True,
    )
    replays = {one["path"]: one["replays"][0] for one in json.loads(done.stdout)["inputs"]}
    return [replays[path] for path in paths]


def delete_barriers(python: Path, sample: int = 0, seed: int = 0) -> dict[Variant, bool]:
    """Return whether a race is reported after each deletion, or after a `sample` of them."""
    intact = [
        Variant(kernel.name, target)
        for kernel in sorted((ROOT / "corpus/kernels").iterdir())
        for target in TARGETS
        if target.startswith("cuda") or "__nv_" not in (kernel / "kernel.ttir").read_text()
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        names = [f"intact_{number}" for number in range(len(intact))]
        for one, replay in zip(intact, _emulate(intact, names, folder, python)):
            if replay["status"] != "passes":
                raise RuntimeError(f"{one} fails with all its barriers: {replay}")
        variants = [
            Variant(one.kernel, one.target, barrier)
            for number, one in enumerate(intact)
            for barrier in range(int((folder / str(number)).read_text()))
        ]
        if sample:
            variants = random.Random(seed).sample(variants, sample)
        replays = _emulate(variants, [f"without_{one.barrier}" for one in variants], folder, python)
    return {
        one: replay["status"] == "fails" and replay["failure"]["kind"] == "race"
        for one, replay in zip(variants, replays)
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sample", type=int, default=0, help="default: every barrier")


def run(options: argparse.Namespace) -> None:
    outcomes = delete_barriers(HOME / "triton/bin/python3", options.sample)
    print_header("Kernel", "Target", "Barriers", "Races found", "Barriers with none")
    for kernel, target in dict.fromkeys((one.kernel, one.target) for one in outcomes):
        own = [one for one in outcomes if (one.kernel, one.target) == (kernel, target)]
        missed = [str(one.barrier) for one in own if not outcomes[one]]
        print_row(kernel, target, len(own), len(own) - len(missed), ", ".join(missed))
    print_row("**all**", "", len(outcomes), sum(outcomes.values()), "")
