"""Describes how a kernel is tuned: its config, and the others that its autotuner has."""

from __future__ import annotations

import ast
import contextlib
import sys
import traceback
from typing import Any

from . import writer
from .namespace import Namespace, UnwritableError

_LONGEST_CONSTEXPR = 40
_LIBRARIES = ("triton", "torch", __name__.partition(".")[0])


def _spelled(values: dict[str, Any]) -> dict[str, str]:
    """Return an expression for each value that has a short one."""
    entries = {}
    for name, value in values.items():
        with contextlib.suppress(UnwritableError):
            text = ast.unparse(Namespace(gluon=False).value(value))
            if len(text) <= _LONGEST_CONSTEXPR:
                entries[name] = text
    return entries


def caller() -> str:
    """Return "FILE:LINE" of the program's own code that has called into Triton, or ""."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES:
            return f"{frame.f_code.co_filename}:{line}"
    return ""


def _autotuned_configs() -> list[Any]:
    """Return the configs of the autotuner that is running, without those that it has pruned."""
    tuner = sys.modules["triton"].runtime.Autotuner
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name in ("run", "warmup"):
            known = frame.f_locals
            if isinstance(known.get("self"), tuner):
                return list(known.get("pruned_configs", known["self"].configs))
    return []


def describe(source: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Describe the compilation of an `ASTSource`, under all its options, defaults included."""
    constants, names = writer.constants_of(source), source.fn.arg_names
    constexprs = {names[i]: constants[i,] for i in source.fn.constexprs if (i,) in constants}
    return {
        "constexprs": _spelled(constexprs),
        "options": {k: str(v) for k, v in options.items() if isinstance(v, int)},
        "configs": [_spelled(config.all_kwargs()) for config in _autotuned_configs()],
        "caller": caller(),
    }
