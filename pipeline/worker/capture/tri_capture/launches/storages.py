"""Copies parts of a launch's tensors to and from the memory that tri-reduce shares."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import os
import sys
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import mistakes
from .arguments import Leaf, is_tensor

# Unlike a copy within this process, these fail rather than crash on a bad address.
_libc = ctypes.CDLL(None, use_errno=True)
for _function in (_libc.pread, _libc.pwrite):
    _function.argtypes = [ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int64]
    _function.restype = ctypes.c_ssize_t


class UndescribableError(Exception):
    """Says why a launch cannot be run on the CPU."""


class _Storage(NamedTuple):
    address: int
    size: int
    owner: Any
    """PyTorch's storage, or the buffer itself if it is no tensor."""

    def describe(self) -> dict[str, int]:
        return {"address": self.address, "size": self.size}


@contextlib.contextmanager
def _without_modes() -> Iterator[Any]:
    """Give PyTorch, if it is loaded, with no mode or subclass in the way of its tensors."""
    if (torch := sys.modules.get("torch")) is None:
        yield None
        return
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        yield torch


def _of_torch(storage: Any) -> _Storage:
    return _Storage(storage.data_ptr(), storage.nbytes(), storage)


# The storages that the last search found. Kernels tend to get the same tables again.
_known: list[weakref.ref[Any]] = []


def _search() -> None:
    """List the storages that are alive. PyTorch keeps no such list."""
    with _without_modes() as torch:
        kinds = (torch.Tensor, torch.UntypedStorage) if torch else ()
        alive = [one for one in gc.get_objects() if issubclass(type(one), kinds)]
        _known[:] = [
            weakref.ref(one.untyped_storage() if is_tensor(one) else one)
            for one in alive
            if not is_tensor(one) or torch._C._has_storage(one)
        ]


def _look_up(address: int) -> _Storage | None:
    for reference in _known:
        # The storages of fake and functional tensors have no address.
        with contextlib.suppress(RuntimeError):
            if (owner := reference()) is not None and owner.device.type != "meta":
                storage = _of_torch(owner)
                if 0 <= address - storage.address < storage.size:
                    return storage
    return None


def _transfer(function: Any, file: int, address: int, size: int, place: int) -> None:
    while size > 0:
        if (done := function(file, address, size, place)) <= 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        address, size, place = address + done, size - done, place + done


class Storages:
    """The storages of one launch. tri-reduce knows each by its index."""

    def __init__(self, *, on_gpu: bool) -> None:
        self._on_gpu = on_gpu
        self._storages: list[_Storage] = []
        self._has_searched = False

    def describe(self) -> list[dict[str, int]]:
        return [storage.describe() for storage in self._storages]

    def add(self, leaf: Leaf) -> dict[str, int]:
        """Return the storage that `leaf` points into, and its offset there."""
        buffer = leaf.buffer
        with _without_modes():
            if is_tensor(buffer):
                storage = _of_torch(buffer.untyped_storage())
                offset = buffer.storage_offset() * buffer.element_size()
            elif hasattr(buffer, "nbytes") and not self._on_gpu:
                storage, offset = _Storage(buffer.data_ptr(), buffer.nbytes, buffer), 0
            else:
                raise UndescribableError(f"its argument {leaf.name} is no tensor of PyTorch")
        for index, known in enumerate(self._storages):
            # Two storages can share memory, as after `from_numpy` or DLPack.
            start = storage.address - known.address
            if start >= 0 and start + storage.size <= known.size:
                return {"storage": index, "offset": start + offset}
            if -storage.size < start < known.size:
                raise UndescribableError(f"the storage of {leaf.name} overlaps another")
        self._storages.append(storage)
        return {"storage": len(self._storages) - 1, "offset": offset}

    def find(self, address: int) -> dict[str, int] | None:
        """Add the storage that holds `address`, if there is one."""
        storage = _look_up(address)
        if storage is None and not self._has_searched:
            self._has_searched = True
            _search()
            storage = _look_up(address)
        # The search misses frozen objects, and on a GPU the memory of other libraries.
        if storage is None and (self._on_gpu or gc.get_freeze_count()):
            raise UndescribableError("it uses an address that is in no tensor of PyTorch")
        if storage is None or mistakes.is_storage_on_cpu(storage.owner):
            return None
        self._storages.append(storage)
        return storage.describe()

    def copy(self, path: str, copies: list[list[int]], *, to_program: bool) -> None:
        file = os.open(path, os.O_RDWR)
        try:
            for index, offset, size, place in copies:
                storage = self._storages[index]
                if self._on_gpu:
                    with _without_modes() as torch:
                        empty = torch.empty(0, dtype=torch.uint8, device=storage.owner.device)
                        on_host = empty.set_(storage.owner, offset, (size,)).cpu()
                        _transfer(_libc.pwrite, file, on_host.data_ptr(), size, place)
                else:
                    function = _libc.pread if to_program else _libc.pwrite
                    _transfer(function, file, storage.address + offset, size, place)
        finally:
            os.close(file)
