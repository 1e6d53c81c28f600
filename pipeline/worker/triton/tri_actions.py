"""Hooks the actions of the MLIR inside libtriton, for which Triton has no binding.

A workaround that leaves out a pattern gets a copy of this file, so it imports nothing of ours.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import struct
from collections.abc import Callable
from typing import Any

_POINTER = ctypes.c_void_p
_WORD = ctypes.sizeof(_POINTER)
_SYMBOL_TABLE = 2


class NoSymbolError(Exception):
    """This build of libtriton is stripped."""


def word_at(address: int, index: int = 0) -> int:
    return ctypes.c_size_t.from_address(address + index * _WORD).value


def _call(function: int, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(_POINTER, *[_POINTER] * len(arguments))(function)(*arguments)


def _offset_of(image: mmap.mmap, name: bytes) -> int:
    """Look a symbol up in an ELF file. `dlsym` would miss the local ones, which most are."""
    (start,), (count,) = struct.unpack_from("Q", image, 40), struct.unpack_from("H", image, 60)
    sections = [struct.unpack_from("4xI16xQQI", image, start + 64 * i) for i in range(count)]
    for kind, offset, size, link in sections:
        if kind != _SYMBOL_TABLE:
            continue
        _, names, length, _ = sections[link]
        found = image.find(b"\0" + name + b"\0", names, names + length)
        key, entry = struct.pack("I", max(found + 1 - names, 0)), offset - 1
        while found >= 0 and (entry := image.find(key, entry + 1, offset + size)) >= 0:
            if (entry - offset) % 24 == 0:
                return int(struct.unpack_from("Q", image, entry + 8)[0])
    raise NoSymbolError(name.decode())


class Actions:
    """The functions of one loaded libtriton that it takes to see its actions."""

    def __init__(self, path: str) -> None:
        # A handle of the loader points to the library's load address.
        base = word_at(ctypes.CDLL(path)._handle)
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image:
            self._addresses = {
                key: base + _offset_of(image, name.encode())
                for key, name in {
                    "context": "_ZN4mlir6Region10getContextEv",
                    "register": "_ZN4mlir11MLIRContext21registerActionHandlerESt8function"
                    "IFvN4llvm12function_refIFvvEEERKNS_7tracing6ActionEEE",
                    "stream": "_ZN4llvm14raw_fd_ostreamC1EibbNS_11raw_ostream11OStreamKindE",
                }.items()
            }
        self._file = os.memfd_create("actions")
        self._stream = ctypes.create_string_buffer(512)
        _call(self._addresses["stream"], self._stream, self._file, False, True, 0)
        self._callbacks: list[Any] = []

    def printed(self, function: int, receiver: int, *more: Any) -> str:
        """Return what the C++ method `function` prints to the `raw_ostream` that it takes first."""
        _call(function, receiver, self._stream, *more)
        text = os.pread(self._file, os.lseek(self._file, 0, os.SEEK_CUR), 0)
        os.lseek(self._file, 0, os.SEEK_SET)
        return text.decode(errors="replace")

    def pattern_of(self, action: int) -> str | None:
        """Return the name of the pattern that `action` applies, or None if it applies none."""
        # `print` follows the two destructors and `getTag` in the virtual table.
        text = self.printed(word_at(word_at(action), 3), action)
        return text.partition("pattern: ")[2] if text.startswith("`apply-pattern") else None

    @staticmethod
    def op_of(action: int) -> int:
        """Return the op of a pass's or a pattern's action. Its IR units follow its type's id."""
        return word_at(word_at(action, 2)) & ~7

    def handle(self, module: Any, handler: Callable[[Callable[[], None], int], None]) -> None:
        """Call `handler` for each action in the context of `module`, in place of any before it.

        It gets a function that executes the action, and the action's address.
        """

        def invoke(_storage: int, callback: int, action: int) -> None:
            handler(lambda: _call(word_at(callback), word_at(callback, 1)), action)

        # This is a `std::function` of libstdc++: two words of storage, a manager and an invoker.
        kind = ctypes.CFUNCTYPE(None, _POINTER, _POINTER, _POINTER)
        callbacks = [kind(lambda *_: None), kind(invoke)]
        self._callbacks += callbacks
        function = (_POINTER * 4)(0, 0, *(ctypes.cast(one, _POINTER) for one in callbacks))
        context = _call(self._addresses["context"], module.get_region(0).id())
        _call(self._addresses["register"], context, function)
