"""Compare the emulator with a real NVIDIA GPU, on random kernels."""

from __future__ import annotations

import argparse
import collections
import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import HOME, PROGRAM, print_header, print_row


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kernels", type=int, default=4000)
    parser.add_argument("--python", default=HOME / "torch/bin/python3", help="with PyTorch")


def run(options: argparse.Namespace) -> None:
    subprocess.run([options.python, __file__, str(options.kernels)], check=True)


def _compare(seed: int) -> tuple[int, str, str]:
    """Return what the GPU and the emulator make of a kernel."""
    numpy, torch, triton, kernels = map(
        importlib.import_module, ["numpy", "torch", "triton", "random_kernels"]
    )
    major, minor = torch.cuda.get_device_capability()
    kernel = kernels.Kernel(seed, f"cuda:{major}{minor}")
    with tempfile.TemporaryDirectory() as folder:
        path = kernel.write(Path(folder, "kernel"))
        command = [PROGRAM, "run", str(path), "--device", "simt", "--python", sys.executable]
        done = subprocess.run(
            [*command, "--json", "--save", folder], capture_output=True, check=False
        )
        failure: Any = json.loads(done.stdout).get("failure") if done.returncode < 2 else None
        # A crash of Triton's would end this process too.
        if done.returncode == 2 or (failure and failure["pass"]):
            return seed, "does not compile", ""

        def launch(*, optimizes: bool) -> Any:
            os.environ["DISABLE_PTXAS_OPT"] = "0" if optimizes else "1"
            os.environ["TRITON_CACHE_DIR"] = f"{folder}/{optimizes}"
            # Triton takes a file of TTIR to have been through its first stage, which changes no layout.
            compiled = triton.compile(str(path), options={"num_warps": kernel.warps})
            output = torch.zeros(kernels.SIZE, dtype=torch.int32, device="cuda")
            compiled[1, 1, 1](torch.from_numpy(kernel.input).cuda(), output)
            return output.cpu().numpy()

        on_gpu = launch(optimizes=True)
        verdict = "right" if (on_gpu == kernel.want).all() else "wrong"
        if verdict == "wrong" and (launch(optimizes=False) == kernel.want).all():
            verdict = "wrong, but right with ptxas -O0"
        if done.returncode != 0:
            return seed, verdict, f"reports a {failure['kind']}" if failure else "refuses it"
        emulated = numpy.load(Path(folder, "arg1.npy"))
        return seed, verdict, "gives the same bits" if (emulated == on_gpu).all() else "differs"


def main() -> None:
    seeds = collections.defaultdict(list)
    with multiprocessing.get_context("spawn").Pool() as pool:
        for seed, on_gpu, emulated in pool.imap(_compare, range(int(sys.argv[1])), 8):
            seeds[on_gpu, emulated].append(seed)
    print_header("On the GPU", "The emulator", "Kernels", "First seeds")
    for outcome, found in sorted(seeds.items()):
        print_row(*outcome, len(found), ", ".join(map(str, found[:12])))


if __name__ == "__main__":
    main()
