"""Records, skips and shows the rewrites of Triton's passes, as RewriteWatcher.cpp does for MLIR."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tri_actions import Actions, NoSymbolError, word_at
from tri_serving import record

if TYPE_CHECKING:
    from tri_library import Library
    from tri_serving import Message

_PRINT = b"_ZN4mlir9Operation5printERN4llvm11raw_ostreamERKNS_15OpPrintingFlagsE"
_RUN = b"_ZN4mlir11PassManager3runEPNS_9OperationE"
_FLAGS = b"_ZN4mlir15OpPrintingFlags"


def _write(text: str) -> None:
    os.write(1, f"{text}\x1e".encode(errors="replace"))


class Watcher:
    """Serves the `rewrites` of one request, in a worker that runs no other."""

    def __init__(self, library: Library, request: Message) -> None:
        self._library, self._probe, self._request = library, library.probe, request
        self._actions = Actions(library.path)
        self._is_in_pass = False
        self._root = self._count = 0
        self._running = [0]

    @classmethod
    def start(cls, library: Library, module: Any, request: Message) -> Watcher | None:
        """Return None if this build of libtriton cannot be watched."""
        try:
            watcher = cls(library, request)
        except NoSymbolError:
            return None
        watcher._actions.handle(module, watcher._handle)
        record("watch")
        return watcher

    def run(self, name: str, manager: Any, module: Any) -> None:
        """Run the pass `name`, as `Library.run` does."""
        self._is_in_pass = self._request["pass"] in ("", name)
        if self._is_in_pass and self._request["origins"]:
            self._probe.trace_origins()
        if self._library.run_takes_tag:
            self._library.run(manager, module)
            return
        # An older binding may keep Python's lock while another thread runs the passes, which
        # would then wait for ever to call us. Its object holds the C++ one after Python's header,
        # and a region holds its op after its list of blocks.
        kind = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)
        run = kind(self._probe.address(_RUN) or 0)
        if not run(word_at(id(manager), 2), word_at(module.get_region(0).id(), 2)):
            raise RuntimeError("PassManager::run failed")

    def _show(self, op: int, *methods: bytes) -> None:
        """Print `op` with the `OpPrintingFlags` that `methods` set."""
        flags = ctypes.create_string_buffer(512)
        setter = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_bool)
        for method in (b"C1Ev", *methods):
            setter(self._probe.address(_FLAGS + method) or 0)(flags, True)
        _write(self._actions.printed(self._probe.address(_PRINT) or 0, op, flags))

    def _handle(self, proceed: Callable[[], None], action: int) -> None:
        # The first action is that of a pass on the whole module.
        self._root = self._root or self._actions.op_of(action)
        pattern = self._actions.pattern_of(action) if self._is_in_pass else None
        if pattern is None:
            proceed()
            return
        self._count = number = self._count + 1
        limit, skipped = self._request["limit"], self._request["skipped"]
        is_skipped = (limit is not None and number > limit) or (skipped and pattern == skipped)
        if number == self._request["shown"]:
            _write(pattern)
            op = self._actions.op_of(action)
            self._show(op, b"18printGenericOpFormEb", b"11skipRegionsEb", b"13useLocalScopeEb")
            self._show(self._root)
            if not is_skipped:
                proceed()
                self._show(self._root)
            os._exit(0)
        if is_skipped:
            return
        record(f"rewrite {number}")
        self._running.append(number)
        self._probe.set_rewrite(number)
        proceed()
        self._running.pop()
        self._probe.set_rewrite(self._running[-1])
        record("rewritten")
