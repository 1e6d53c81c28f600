"""Takes out of a trial what costs time and cannot change its outcome.

A result is confirmed without any of this.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import inspect
import sys
from collections.abc import Callable, Iterator
from types import ModuleType, SimpleNamespace
from typing import Any

PassCall = tuple[Any, tuple[Any, ...], dict[str, Any]]


def _nothing(*_: Any, **__: Any) -> None:
    return None


class Shortcuts:
    """While they are in effect, a call that adds a pass is only noted, in `passes`."""

    def __init__(self, compiler: Any) -> None:
        self.passes: list[PassCall] = []
        generator = importlib.import_module("triton.compiler.code_generator")
        cache = SimpleNamespace(get_group=_nothing, put=_nothing, put_group=_nothing)
        context = compiler.ir.context()
        getattr(context, "disable_multithreading", _nothing)()
        signatures = functools.lru_cache(maxsize=1024)(inspect.signature)

        def signature(function: Any) -> inspect.Signature:
            is_lasting = inspect.isfunction(function)
            return signatures(function) if is_lasting else inspect.signature(function)

        self._patches: list[tuple[Any, str, Any]] = [
            (compiler, "get_cache_manager", lambda _: cache),
            (compiler, "CompiledKernel", _nothing),
            # One context serves all trials, and outlives a module on which a pass has crashed.
            (compiler.ir, "context", lambda: context),
            # The front end does these for every node and every call.
            (
                generator,
                "warnings",
                SimpleNamespace(
                    catch_warnings=contextlib.nullcontext,
                    simplefilter=_nothing,
                    warn=_nothing,
                    warn_explicit=_nothing,
                ),
            ),
            (generator, "inspect", SimpleNamespace(**{**vars(inspect), "signature": signature})),
        ]
        root: Any = sys.modules["triton._C.libtriton"]
        for owner in (root, *vars(root).values()):
            if isinstance(passes := getattr(owner, "passes", None), ModuleType):
                self._note_calls_in(passes)
        self._patches = [patch for patch in self._patches if hasattr(patch[0], patch[1])]

    def _note_calls_in(self, module: ModuleType) -> None:
        def noted(function: Any) -> Callable[..., None]:
            return lambda _manager, *rest, **more: self.passes.append((function, rest, more))

        for name, item in vars(module).items():
            if isinstance(item, ModuleType):
                self._note_calls_in(item)
            elif callable(item) and "pass_manager" in (item.__doc__ or ""):
                self._patches.append((module, name, noted(item)))

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        saved = [(owner, name, getattr(owner, name)) for owner, name, _ in self._patches]
        self.passes.clear()
        for patch in self._patches:
            setattr(*patch)
        try:
            yield
        finally:
            for patch in saved:
                setattr(*patch)
