"""Make Triton forget one barrier, in an interpreter that has this as its `sitecustomize`.

A kernel named `without_N` loses barrier N of its LLVM IR. A kernel named `intact_K` loses none, and
the number of its barriers is written to the file K in the folder BARRIER_COUNTS.
"""

from __future__ import annotations

import functools
import importlib
import os
import re
from pathlib import Path
from typing import Any

BARRIER = re.compile(r"^.*call void @llvm\.(nvvm\.barrier|amdgcn\.s\.barrier).*\n", re.MULTILINE)


def _edit(text: str) -> str:
    barriers = list(BARRIER.finditer(text))
    if name := re.search(r"@intact_(\d+)\(", text):
        Path(os.environ["BARRIER_COUNTS"], name[1]).write_text(str(len(barriers)))
    if name := re.search(r"@without_(\d+)\(", text):
        deleted = barriers[int(name[1])]
        return text[: deleted.start()] + text[deleted.end() :]
    return text


def _patch(backend: Any) -> None:
    add_stages = backend.add_stages

    @functools.wraps(add_stages)
    def add_edited_stages(self: Any, stages: Any, *more: Any) -> None:
        add_stages(self, stages, *more)
        lower = stages["llir"]
        stages["llir"] = lambda *arguments: _edit(lower(*arguments))

    backend.add_stages = add_edited_stages


for entry in importlib.import_module("triton.backends").backends.values():
    _patch(entry.compiler)
