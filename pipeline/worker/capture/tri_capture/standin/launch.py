"""Where every launch arrives, from a jit function, a compiled kernel or Inductor alike."""

from __future__ import annotations

import functools
import importlib
import math
from typing import Any

from ..launches import mistakes, running
from ..launches.arguments import Launch, Leaf, Signature
from . import gpus


@functools.cache
def triton_release() -> tuple[int, ...]:
    return tuple(map(int, importlib.import_module("triton").__version__.split(".")[:2]))


class Launcher:
    """Does what Triton's launcher does on the host, and then has the launch run on the CPU."""

    def __init__(self, source: Any, metadata: Any) -> None:
        self._signature = Signature(source)
        self._metadata = metadata

    def __call__(self, x: int, y: int, z: int, stream: int, *rest: Any) -> None:
        _function, _packed_metadata, description, enter_hook, exit_hook, *values = rest
        if len(values) != (count := len(self._signature.parameters)):
            raise TypeError(f"{self._metadata.name} takes {count} arguments ({len(values)} given)")
        grid = (_dimension(x), _dimension(y), _dimension(z))
        launch = Launch(self._metadata, grid, self._signature.leaves(values))
        self._allocate_scratch(math.prod(grid), stream)
        if enter_hook is not None:
            enter_hook(description)
        for position, leaf in enumerate(launch.leaves):
            _check_pointer(position, leaf)
        if math.prod(grid) > 0:
            _check_grid(launch)
            running.run(launch)
        if exit_hook is not None:
            exit_hook(description)

    def _allocate_scratch(self, programs: int, stream: int) -> None:
        """Call the allocator of `triton.set_allocator`, which raises if there is none."""
        metadata = self._metadata
        if size := getattr(metadata, "global_scratch_size", 0):
            allocator = importlib.import_module("triton.runtime._allocation")._allocator
            allocate = allocator.get() if hasattr(allocator, "get") else allocator
            allocate(programs * metadata.num_ctas * size, metadata.global_scratch_align, stream)


def _dimension(size: Any) -> int:
    """Raise the launcher's TypeError for a size that is no integer."""
    return range(size).stop


def _check_grid(launch: Launch) -> None:
    vendor = gpus.current().backend.upper()
    if mistakes.in_grid(launch):
        raise RuntimeError(f"Triton Error [{vendor}]: invalid argument")
    if mistakes.in_cooperation(launch):
        raise RuntimeError(f"Triton Error [{vendor}]: too many blocks in cooperative launch")


def _check_pointer(position: int, leaf: Leaf) -> None:
    if leaf.buffer is not None and not hasattr(leaf.buffer, "data_ptr"):
        raise TypeError("Pointer argument must be either uint64 or have data_ptr method")
    if mistakes.is_on_cpu(leaf.buffer):
        numbered = triton_release() < (3, 7) or gpus.current().backend == "hip"
        where = f" (at {position})" if numbered else ""
        raise ValueError(f"Pointer argument{where} cannot be accessed from Triton (cpu tensor?)")
