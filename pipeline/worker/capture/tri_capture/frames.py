"""Keeps Dynamo from compiling the capture's own functions after a graph break."""

from __future__ import annotations

import sys
from types import CodeType
from typing import Any


def skip(module: Any, code: CodeType, *, with_callees: bool) -> None:
    """`module` is `torch._dynamo.eval_frame`."""
    module.skip_code(code)
    bindings = sys.modules["torch"]._C._dynamo.eval_frame
    # Only later releases can also skip all that a function calls.
    if with_callees and hasattr(bindings, "set_code_exec_strategy"):
        action = bindings._FrameAction.SKIP
        bindings.set_code_exec_strategy(code, bindings._FrameExecStrategy(action, action))
