"""A log that is replayed on the compiler that wrote it shows the same failure."""

import re
import shlex
import subprocess

import pytest
from driver import CASES, NEWEST, PROGRAM, ROOT, TRITON, case

# A hang writes no log, and a use after free need not show in the same way twice.
STEADY = [
    path
    for path in sorted(CASES.glob("*/crash.mlir"))
    if case(path.parent.name)["kind"] not in ("hang", "out-of-memory")
    and path.parent.name != "use-after-free"
]
INPUTS = [*STEADY, *sorted(ROOT.glob("corpus/finds/*.mlir"))]


def is_tritons(path):
    return "triton" in path.read_text().split("{-#")[-1] or "tt.func" in path.read_text()


def run(command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    return done.returncode, done.stdout


def name_of(path):
    return path.parent.name if path.stem == "crash" else path.stem


def assert_all_same(tool, least, *compiler):
    entries = tool.json("triage", "logs", *compiler)["inputs"]
    assert len(entries) >= least
    found = {one["path"]: (one["replays"][0]["status"], one["others"]) for one in entries}
    assert found == dict.fromkeys(found, ("same", []))
    return entries


@pytest.mark.parametrize("python", [TRITON, NEWEST], ids=["pinned", "newest"])
def test_triton(tool, python):
    writer = [python, ROOT / "tests/tools/write_log.py", PROGRAM.parents[1] / "lib/tri-reduce"]
    for path in filter(is_tritons, INPUTS):
        code, log = run([*writer, path])
        if code not in (0, 3):
            tool.write(f"logs/{name_of(path)}.log", log)
    assert all(one["pass"] for one in assert_all_same(tool, 15, "--python", python))


@pytest.mark.parametrize("with_reproducer", [False, True], ids=["command", "reproducer"])
@pytest.mark.parametrize("opt", ["mlir-opt-19", "mlir-opt-22"])
def test_mlir_opt(tool, opt, with_reproducer):
    for path in (one for one in INPUTS if not is_tritons(one)):
        ir, block = path.read_text().rsplit("{-#", 1)
        pipeline = re.search(r'pipeline: "(.*)"', block)[1]
        source = str(tool.write(f"{name_of(path)}.mlir", ir))
        command = [opt, source, f"--pass-pipeline={pipeline}"]
        written = tool.write("written.mlir", "")
        # To write a reproducer, the tool goes on after the crash. If it has threads, a corrupted
        # heap can then leave its signal handler waiting for malloc's lock for ever.
        recovery = ["--mlir-disable-threading", f"--mlir-pass-pipeline-crash-reproducer={written}"]
        code, log = run([*command, *recovery])
        # Without one, this release does not take the input or its passes.
        if code == 0 or not written.stat().st_size:
            continue
        if with_reproducer:
            log += written.read_bytes()
        else:
            log = f"$ {shlex.join(command)}\n".encode() + run(command)[1]
        tool.write(f"logs/{name_of(path)}.log", log)
    assert_all_same(tool, 3, "--opt", opt)
