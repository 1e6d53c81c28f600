"""Reaches into libtriton past its bindings, through its symbols and the runtime's breakpoints."""

from __future__ import annotations

import ctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_runtime = ctypes.CDLL(None)
_runtime.triReduceFindSymbol.restype = ctypes.c_void_p
_runtime.triReduceTakeCaughtCall.restype = ctypes.c_void_p

# llvm::cl::Option::addArgument() and reset(), and mlir::MLIRContext::loadAllAvailableDialects()
# and allowUnregisteredDialects(bool).
_REGISTER_OPTION = b"_ZN4llvm2cl6Option11addArgumentEv"
_RESET_OPTION = b"_ZN4llvm2cl6Option5resetEv"
_LOAD_DIALECTS = b"_ZN4mlir11MLIRContext24loadAllAvailableDialectsEv"
_ALLOW_UNREGISTERED = b"_ZN4mlir11MLIRContext25allowUnregisteredDialectsEb"
# What puts an op into a block, and mlir::Operation::emitError(const Twine &) and emitOpError.
_ORIGINS = (
    b"_ZN4llvm12ilist_traitsIN4mlir9OperationEE13addNodeToListEPS2_",
    b"_ZN4mlir9Operation9emitErrorERKN4llvm5TwineE",
    b"_ZN4mlir9Operation11emitOpErrorERKN4llvm5TwineE",
)


class Probe:
    """The probe of one loaded library. Each method says whether that build lets it work."""

    def __init__(self, path: bytes) -> None:
        _runtime.triReduceOpenProbe(path)
        self._addresses: dict[bytes, int | None] = {}
        self._covers = False

    def address(self, symbol: bytes) -> int | None:
        if symbol not in self._addresses:
            self._addresses[symbol] = _runtime.triReduceFindSymbol(symbol)
        return self._addresses[symbol]

    def _receivers(self, method: bytes, action: Callable[[], object]) -> list[int] | None:
        """Return `this` of each call that `action` makes to `method`, whatever wraps the object."""
        if not _runtime.triReduceCatchCalls(ctypes.c_void_p(self.address(method))):
            return None
        try:
            action()
        finally:
            caught = list(iter(_runtime.triReduceTakeCaughtCall, None))
        return caught

    def with_default_options(self, add_pass: Callable[[], object]) -> bool:
        """Call `add_pass`, and give each option of the new pass the default of its declaration."""
        reset = self.address(_RESET_OPTION)
        options = self._receivers(_REGISTER_OPTION, add_pass) if reset else None
        if not reset or not options:
            return False
        for option in options:
            ctypes.CFUNCTYPE(None, ctypes.c_void_p)(reset)(option)
        return True

    def allow_unregistered_dialects(self, load_dialects: Callable[[], object]) -> bool:
        """Change the context that `load_dialects` loads Triton's dialects into."""
        allow = self.address(_ALLOW_UNREGISTERED)
        contexts = self._receivers(_LOAD_DIALECTS, load_dialects) if allow else None
        if not allow or not contexts:
            return False
        ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_bool)(allow)(contexts[0], True)
        return True

    def trace_origins(self) -> bool:
        """From now on, the first error about an op records where a pass made that op."""
        functions = [ctypes.c_void_p(self.address(symbol)) for symbol in _ORIGINS]
        return bool(_runtime.triReduceTraceOrigins(*functions))

    @staticmethod
    def set_rewrite(number: int) -> None:
        """Tell which rewrite is running, or with 0 that none is."""
        _runtime.triReduceSetRewrite(number)

    @staticmethod
    def arm(plan: dict[str, Any]) -> bool:
        """Set the breakpoints of `plan`, each of which writes a record when it is first hit."""
        path = plan["path"].encode()
        return bool(_runtime.triReduceArmBreakpoints(path, ctypes.c_uint64(plan["id"])))

    def cover(self, plan: dict[str, Any] | None) -> None:
        """Set the breakpoints of a plan that names no pass, for the rest of this process."""
        if plan and not plan["pass"] and not self._covers:
            self._covers = self.arm(plan)

    def mute(self) -> None:
        if not self._covers:
            _runtime.triReduceMuteBreakpoints()
