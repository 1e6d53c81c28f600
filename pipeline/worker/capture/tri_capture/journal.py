"""Tells tri-reduce what happens in the program, through the files of docs/protocol.md."""

from __future__ import annotations

import os

FOLDER = os.environ.get("TRI_REDUCE_CAPTURE", "")
TARGET = os.environ.get("TRI_REDUCE_TARGET", "")
"""The GPU to stand in for, if any."""
PRELUDE = os.environ.get("TRI_REDUCE_PRELUDE", "")
"""The path of a module to run as soon as Triton is imported, if any."""
IS_CHECKING = bool(os.environ.get("TRI_REDUCE_CHECK"))


def append(name: str, line: str) -> None:
    """Add a line to a file that all processes share."""
    try:
        with open(os.path.join(FOLDER, name), "ab", buffering=0) as file:
            file.write(line.replace("\n", " ").encode(errors="replace") + b"\n")
    except OSError:
        pass  # A full disk must not become the program's failure.


def warn(sentence: str) -> None:
    """Have tri-reduce print a warning, once however often it is given."""
    append("warnings", sentence)


def lose_launch(kernel: str) -> None:
    """Count a launch of `kernel` that tri-reduce could not be told of."""
    append("lost", kernel)
