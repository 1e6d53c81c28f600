"""Uses the installed pip package: its functions, its pytest plugin, the emulator and the fuzzer.

`scripts/try-install` runs this in a folder that also has `bare.py` and `crash.mlir`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import tri_reduce

TARGET = "cuda:90"
SUITE = """
import subprocess, sys

def test_right():
    subprocess.run([sys.executable, "bare.py", "repeated"], check=True)

def test_out_of_bounds():
    subprocess.run([sys.executable, "bare.py", "out_of_bounds"], check=False)
"""


def _output_of(*module: str) -> str:
    command = [sys.executable, "-m", *module]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout


def try_functions() -> None:
    small = tri_reduce.reduce("crash.mlir", output="small.mlir")
    assert small.reproducer, small
    assert small.reproducer.stat().st_size < Path("crash.mlir").stat().st_size
    whole, reduced = tri_reduce.triage("crash.mlir", small.reproducer)
    assert whole.bucket, whole
    assert whole.bucket == reduced.bucket, (whole, reduced)
    faulty = tri_reduce.check([sys.executable, "bare.py", "out_of_bounds"], target=TARGET)
    assert [finding.kernel for finding in faulty.findings] == ["look_up"], faulty


def try_emulator() -> None:
    right = tri_reduce.check([sys.executable, "bare.py", "repeated"], target=TARGET, device="simt")
    assert right.is_clean, right


def try_plugin() -> None:
    Path("test_launches.py").write_text(SUITE)
    printed = _output_of("pytest", "--tri-reduce-target", TARGET, "test_launches.py")
    assert "1 failed, 1 passed" in printed, printed
    assert "out-of-bounds load" in printed, printed


def try_fuzzer() -> None:
    flags = ["--target", TARGET, "--rounds", "1", "--no-reduce", "--store", "bugs", "--json", "-q"]
    result = json.loads(_output_of("tri_reduce", "fuzz", "--generate", *flags))
    assert result["tried"] > 0, result
    assert result["coverage"]["reached"] > 0, result


if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    for attempt in (try_functions, try_emulator, try_plugin, try_fuzzer):
        attempt()
