"""Stands between the program and Triton's launcher, on a real GPU and on the stand-in alike."""

from __future__ import annotations

import functools
import sys
import traceback
from typing import Any

from .. import frames, journal, tuning
from ..imports import after_import
from ..standin import timing
from . import mistakes, running
from .arguments import Launch, Signature
from .mistakes import Mistake

# Between the grid and the kernel's own arguments: the stream, the function, its metadata in two
# forms, and two hooks.
_LAUNCHERS_OWN = 6
_TUNERS = ("_bench", "_make_launchers", "make_launchers", "benchmark_all_configs")


def _report(metadata: Any, mistake: Mistake, error: BaseException | None) -> None:
    stack = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
    described = {
        **mistake._asdict(),
        "location": tuning.caller(),
        "raised": str(error) if error else "",
        "is_tuning": any(one.f_code.co_name in _TUNERS for one in stack),
    }
    running.send({**running.describe(metadata), "mistake": described})


def _checked_call(launcher: Any, *values: Any) -> None:
    proceed = functools.partial(type(launcher).unchecked_call, launcher, *values)
    signature, metadata = launcher.checked_kernel
    launch = Launch(metadata, values[:3], signature.leaves(values[3 + _LAUNCHERS_OWN :]))
    if mistake := mistakes.find(launch):
        try:
            proceed()
        except Exception as error:
            _report(metadata, mistake, error)
            raise
        _report(metadata, mistake, None)
    elif journal.TARGET or not all(launch.grid):
        # The stand-in's launcher hands the launch on itself.
        proceed()
    else:
        running.run(launch, proceed)


def _intercept(launcher_class: Any) -> None:
    if "unchecked_call" in vars(launcher_class):
        return
    construct = launcher_class.__init__

    def construct_checked(launcher: Any, source: Any, metadata: Any) -> None:
        construct(launcher, source, metadata)
        launcher.checked_kernel = Signature(source), metadata

    launcher_class.unchecked_call = launcher_class.__call__
    launcher_class.__init__, launcher_class.__call__ = construct_checked, _checked_call


def _hide_from_dynamo(module: Any) -> None:
    frames.skip(module, _checked_call.__code__, with_callees=True)


def install(compiler: Any) -> None:
    """Patch the module `triton.compiler.compiler`."""
    load = compiler.CompiledKernel._init_handles

    def load_checked(kernel: Any) -> None:
        _intercept(compiler.driver.active.launcher_cls)
        try:
            load(kernel)
        except Exception as error:
            if mistake := mistakes.of_exception(error):
                _report(kernel.metadata, mistake, error)
            raise

    compiler.CompiledKernel._init_handles = load_checked
    # Triton's own key hashes all of its files, which takes longer than most checks. Nothing is
    # read from its cache during a capture, so any key will do that no other run has.
    for module in (compiler, sys.modules["triton.runtime.cache"]):
        if hasattr(module, "triton_key"):
            vars(module)["triton_key"] = lambda: "tri-reduce"
    # The times of checked launches must not decide the configs of later runs.
    after_import("triton.runtime.autotuner", timing.patch_autotuner)
    after_import("torch._dynamo.eval_frame", _hide_from_dynamo)
