"""Finds what is wrong with a launch itself, whatever its kernel does."""

from __future__ import annotations

import math
import sys
from typing import Any, NamedTuple

from .. import journal
from .arguments import Launch, is_tensor

# No multiprocessor of a vendor holds more threads, or more blocks.
_RESIDENT_THREADS, _RESIDENT_BLOCKS = {"cuda": 2048, "hip": 2560}, 32


class Mistake(NamedTuple):
    message: str
    argument: str = ""
    # These are the fields of `ResourceLimit`, if the kernel is too large for the GPU.
    resource: dict[str, str | int] | None = None


def is_on_cpu(buffer: Any) -> bool:
    """Whether a kernel certainly cannot access `buffer`. One that is no tensor may be anywhere."""
    if not is_tensor(buffer):
        return False
    if journal.TARGET:
        from ..standin import placement

        return placement.is_out_of_reach(buffer)
    return bool(buffer.is_cpu and buffer.data_ptr() != 0 and not buffer.is_pinned())


def is_storage_on_cpu(storage: Any) -> bool:
    if journal.TARGET:
        from ..standin import placement

        return placement.recorded(storage) == placement.HOST
    return bool(storage.device.type == "cpu" and not storage.is_pinned())


def in_pointers(launch: Launch) -> Mistake | None:
    for leaf in launch.leaves:
        if is_on_cpu(leaf.buffer):
            return Mistake(f"{leaf.name} is a tensor on the CPU, not on the GPU", leaf.name)
    return None


def in_grid(launch: Launch) -> Mistake | None:
    metadata, grid = launch.metadata, launch.grid
    threads = metadata.num_warps * metadata.target.warp_size
    # HIP counts the threads along each axis, in 32 bits.
    is_hip = metadata.target.backend == "hip"
    limits = ((2**32 - 1) // threads, 2**31 - 1, 2**31 - 1) if is_hip else (2**31 - 1, 65535, 65535)
    for axis, (size, limit) in enumerate(zip(grid, limits)):
        if not hasattr(size, "__index__"):
            return Mistake(f"axis {axis} of the grid is {size!r}, which is no integer")
        if size < 0:
            return Mistake(f"axis {axis} of the grid is {size}, so no program runs")
        if size > limit and all(grid):
            return Mistake(f"axis {axis} of the grid is {size}, and the GPU takes {limit}")
    return None


def in_cooperation(launch: Launch) -> Mistake | None:
    """A cooperative launch needs all its programs on the GPU at once."""
    metadata = launch.metadata
    if not getattr(metadata, "launch_cooperative_grid", False):
        return None
    driver = sys.modules["triton.runtime"].driver.active
    gpu = driver.utils.get_device_properties(driver.get_current_device())
    resident = _RESIDENT_THREADS[metadata.target.backend]
    each = min(
        _RESIDENT_BLOCKS,
        resident // (metadata.num_warps * metadata.target.warp_size),
        gpu["max_shared_mem"] // max(metadata.shared, 1),
    )
    programs, limit = math.prod(launch.grid), each * gpu["multiprocessor_count"]
    if programs <= limit:
        return None
    return Mistake(f"a cooperative launch has {programs} programs, and the GPU holds {limit}")


def find(launch: Launch) -> Mistake | None:
    return in_grid(launch) or in_pointers(launch) or in_cooperation(launch)


def of_exception(error: BaseException) -> Mistake | None:
    """Return the mistake for which Triton itself has raised `error`, if it is one."""
    if type(error).__name__ != "OutOfResources":
        return None
    name, needed, limit = (vars(error)[key] for key in ("name", "required", "limit"))
    mistake = Mistake(f"out of {name}: it needs {needed}, of {limit}")
    if isinstance(needed, int) and isinstance(limit, int):
        return mistake._replace(resource={"name": name, "needed": needed, "limit": limit})
    return mistake
