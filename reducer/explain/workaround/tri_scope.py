"""The part of every workaround module that limits its changes to one kernel on one release.

WorkaroundModule.cpp joins the files of this folder into that module.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import hashlib
import importlib
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

triton: Any = importlib.import_module("triton")
_current = threading.local()


class Change:
    """One thing to do differently."""

    def install(self, kernel: str) -> None:
        """Patch Triton, once. A patch has to ask `is_active` before it changes anything."""

    def is_active(self) -> bool:
        """Return whether this thread is compiling the kernel."""
        return self in getattr(_current, "changes", ())

    @contextlib.contextmanager
    def applied(self, source: Any, options: dict[str, Any]) -> Iterator[None]:
        """Wrap one compilation of the kernel, whose source and options may be changed."""
        yield


def _replace_compile(wrap: Callable[[Any], Any]) -> None:
    compiler: Any = importlib.import_module("triton.compiler.compiler")
    triton.compile = triton.compiler.compile = compiler.compile = wrap(compiler.compile)


def work_around(release: str, kernel: str, key: str, *changes: Change) -> None:
    """Make `changes` to each compilation of `kernel`, or with no name of every kernel.

    `key` keeps the results apart from the others in Triton's cache.
    """
    if triton.__version__ != release:
        text = (
            f"this workaround is for Triton {release}, so it does nothing on {triton.__version__}"
        )
        warnings.warn(text, stacklevel=2)
        return
    for change in changes:
        change.install(kernel)

    def wrap(compile_: Any) -> Any:
        @functools.wraps(compile_)
        def changed(src: Any, target: Any = None, options: Any = None, **more: Any) -> Any:
            if not hasattr(src, "fn") or (kernel and kernel not in (src.fn.__name__, src.name)):
                return compile_(src, target, options, **more)
            source, options = copy.copy(src), dict(options or {})
            source.hash = lambda: hashlib.sha256((src.hash() + key).encode()).hexdigest()
            with contextlib.ExitStack() as stack:
                # The compiled kernel keeps its source, which has to stay fit to be pickled.
                stack.callback(delattr, source, "hash")
                for change in changes:
                    stack.enter_context(change.applied(source, options))
                before = getattr(_current, "changes", ())
                stack.callback(setattr, _current, "changes", before)
                _current.changes = (*before, *changes)
                return compile_(source, target, options, **more)

        return changed

    _replace_compile(wrap)
