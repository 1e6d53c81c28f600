"""Puts this very process under `tri-reduce check`, which otherwise starts what it checks."""

from __future__ import annotations

import importlib
import json
import os
import select
import subprocess
import sys
import tempfile
from typing import Any

from . import program

# This is the command that tri-reduce runs. It hands its environment over, and exits when told to.
_PLACEHOLDER = """
import json, os, sys
with open(sys.argv[1], "w") as pipe:
    print(json.dumps(dict(os.environ)), file=pipe)
sys.exit(int(sys.stdin.readline() or 1))
"""
_ADOPTED = ("PYTHONPATH", "TRI_REDUCE_", "TRITON_", "TORCHINDUCTOR_")
# As tri-reduce ends, it kills each process that has a variable with this prefix.
_MARK = "TRI_REDUCE_RUN_"


class StartError(Exception):
    pass


class Session:
    """From its creation on, this process and its new children are checked."""

    def __init__(self, options: list[str]) -> None:
        reader, writer = os.pipe()
        self._messages = tempfile.TemporaryFile("w+")  # noqa: SIM115
        placeholder = [sys.executable, "-I", "-c", _PLACEHOLDER, f"/proc/{os.getpid()}/fd/{writer}"]
        with open(reader) as pipe, open(writer, "w"):
            self._process = subprocess.Popen(
                [program.path(), "check", "--json", "--quiet", *options, "--", *placeholder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._messages,
                text=True,
            )
            assert self._process.stdout is not None
            if pipe not in select.select([pipe, self._process.stdout], [], [])[0]:
                raise StartError(self.finish(1)[0].get("error", "it has ended at once"))
            environment = json.loads(pipe.readline())
        for name, value in environment.items():
            if name.startswith(_ADOPTED) and not name.startswith(_MARK):
                os.environ[name] = value
        sys.path.append(environment["PYTHONPATH"].partition(":")[0])
        importlib.import_module("tri_capture.startup").install()

    def finish(self, status: int) -> tuple[dict[str, Any], list[str]]:
        """Return the JSON of `check`, and its warnings."""
        answer, _ = self._process.communicate(f"{status}\n")
        with self._messages:
            self._messages.seek(0)
            lines = self._messages.read().splitlines()
        warnings = [line for line in lines if line.startswith("warning: ")]
        return json.loads(answer or '{"error": "it has ended without an answer"}'), warnings
