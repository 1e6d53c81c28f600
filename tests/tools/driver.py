"""What the end-to-end tests share: the program, the compilers and the cases."""

import contextlib
import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TRI_REDUCE", ROOT / "build/bin/tri-reduce"))
HOME = Path(os.environ.get("TRI_REDUCE_HOME", Path.home() / ".cache/tri-reduce"))
CASES = ROOT / "corpus/cases"
TRITON = HOME / "triton/bin/python3"
NEWEST = HOME / "triton-newest/bin/python3"
OLD = HOME / "triton-3.2.0/bin/python3"
TORCH = HOME / "torch/bin/python3"
FLAGS = {
    "builtin": [],
    "triton": ["--python", TRITON],
    "triton-newest": ["--python", NEWEST],
    "mlir-opt-19": ["--opt", "mlir-opt-19"],
}


def crash(name):
    return CASES / name / "crash.mlir"


def case(name):
    return json.loads((CASES / name / "case.json").read_text())


def reproducer(ir, pipeline, settings=""):
    return (
        f"{ir}\n{{-#\n  external_resources: {{\n    mlir_reproducer: {{\n"
        f'      pipeline: "{pipeline}"{settings}\n    }}\n  }}\n#-}}\n'
    )


def with_hook(tool, source):
    """Has each interpreter run `source` as it starts, which is how faults are injected."""
    tool.env["PYTHONPATH"] = str(tool.write("hook/sitecustomize.py", source).parent)


@contextlib.contextmanager
def stripped_triton(tool):
    """Puts a copy of the pinned Triton that has no symbols in its place."""
    (package,) = TRITON.parents[1].glob("lib/*/site-packages/triton")
    copy = tool.folder / "stripped/triton"
    (copy / "_C").mkdir(parents=True)
    for entry in package.iterdir():
        if entry.name != "_C":
            (copy / entry.name).symlink_to(entry)
    library = "_C/libtriton.so"
    subprocess.run(["strip", "-o", copy / library, package / library], check=True)
    tool.env["PYTHONPATH"] = str(copy.parent)
    yield
    (copy / library).unlink()


class Driver:
    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "TRI_REDUCE_HOME": str(HOME), "VIRTUAL_ENV": str(HOME / "triton")}
        # A captured program would take it for the name of its own test.
        self.env.pop("PYTEST_CURRENT_TEST", None)
        self.launcher = []

    def __call__(self, *arguments, code=0, stdin=None):
        done = subprocess.run(
            [*self.launcher, PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *arguments, code=0):
        command = list(arguments)
        command.insert(command.index("--") if "--" in command else len(command), "--json")
        result = json.loads(self(*command, code=code).stdout)
        assert result["schema"] == 1
        return result

    def failure(self, *arguments):
        return self.json("replay", *arguments, code=1)["results"][0]["failure"]

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        command = [PROGRAM, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **options)

    @contextlib.contextmanager
    def disk_full_after(self, files):
        before = self.env
        double = ROOT / "build/tests/libfull-disk.so"
        self.env = {**before, "LD_PRELOAD": str(double), "FULL_DISK_AFTER": str(files)}
        yield
        self.env = before

    def obey_file_modes(self):
        """Root may read any file, unless it gives that up."""
        if os.geteuid() == 0:
            self.launcher = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def launch(self, grid, arguments):
        """Writes a launch file, and returns the options that name it."""
        entries = list(arguments)
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                entries[index] = f"in{index}.npy"
                np.save(self.folder / entries[index], argument)
        return ["--launch", self.write("launch.json", json.dumps({"grid": grid, "args": entries}))]
