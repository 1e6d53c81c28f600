"""The change of a workaround module that leaves out a rewrite pattern."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tri_actions import Actions
from tri_scope import Change, triton


class SkipPattern(Change):
    def __init__(self, name: str) -> None:
        self.name = name

    def install(self, kernel: str) -> None:
        library = triton._C.libtriton
        actions, run = Actions(library.__file__), library.ir.pass_manager.run

        def handle(proceed: Callable[[], None], action: int) -> None:
            if actions.pattern_of(action) != self.name:
                proceed()

        def run_without(manager: Any, module: Any, *rest: Any) -> Any:
            # Each compilation has a context of its own, and the handler ends with that.
            if self.is_active():
                getattr(module.context, "disable_multithreading", lambda: None)()
                actions.handle(module, handle)
            return run(manager, module, *rest)

        library.ir.pass_manager.run = run_without
