"""Records what Triton is compiling, in every Python process of a program that is being captured.

Before each pipeline runs, its input goes to a `.running` file in $TRI_REDUCE_CAPTURE. Success
removes the file, and an exception renames it to `.failed`. So an abort or a hang, which no handler
sees, leaves it as it is.
"""

from __future__ import annotations

import contextlib
import importlib.machinery
import importlib.util
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import ModuleType
    from typing import Any

_COMPILER = "triton.compiler.compiler"
_FOLDER = os.environ.get("TRI_REDUCE_CAPTURE", "")
# These variables change what is compiled, as opposed to what is printed or kept. They go into
# reports, so those of other products that share a prefix must not match, least of all secrets.
_SETTINGS = (
    r"(?!.*(?:DUMP|CACHE|REPRODUCER|ALWAYS_COMPILE|PRINT|TOKEN|SECRET|PASS(?:WORD|WD)|KEY|AUTH|URL))"
    r"(?:TRITON_|AMDGCN_|DISABLE_(?:LLVM|MMA|PTXAS|FAST))"
)
_NOT_OPTIONS = ("arch", "backend_name", "ir_override", "num_ctas", "num_warps", "warp_size")


class _Recorder:
    """Keeps a record of the pipeline that each thread is running."""

    def __init__(self) -> None:
        import threading

        self._thread = threading.local()
        self._identify = threading.get_ident

    def _path(self) -> str:
        return os.path.join(_FOLDER, f"{os.getpid()}-{self._identify()}.running")

    def _write(self, record: dict[str, Any]) -> None:
        import json

        # A full disk must not become the program's failure.
        with contextlib.suppress(OSError):
            with open(self._path() + ".new", "w", encoding="utf-8") as file:
                json.dump({**record, **_interpreter()}, file)
            os.replace(self._path() + ".new", self._path())

    def _end(self, *, failed: bool) -> None:
        import time

        with contextlib.suppress(OSError):
            if failed:
                os.replace(self._path(), os.path.join(_FOLDER, f"{time.time_ns()}.failed"))
            else:
                os.remove(self._path())

    def _guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception:
            self._end(failed=True)
            raise

    def wrap_run(self, run: Callable[..., Any]) -> Callable[..., Any]:
        def recorded(manager: Any, module: Any, *rest: Any) -> Any:
            state = vars(self._thread)
            ir = module.str()
            record = {
                "ir": ir,
                "pipeline": manager.get_pipeline_str(),
                "sources": _sources(ir),
                "lowered": False,
                **state.get("settings", {"target": "", "options": []}),
            }
            self._write(record)
            result = self._guarded(run, manager, module, *rest)
            if state.get("stage") == "llir":
                # What fails from here on is reproduced from the start of the lowering.
                self._write({**state.setdefault("lowering", record), "lowered": True})
            else:
                self._end(failed=False)
            return result

        return recorded

    def wrap_stages(self, stages: dict[str, Any], target: Any, options: Any) -> None:
        defaults = type(options)
        changed = [
            f"{name}={value}"
            for name, value in vars(options).items()
            if isinstance(value, (bool, int, str))
            and value != getattr(defaults, name, value)
            and name not in _NOT_OPTIONS
        ]
        settings = {"target": f"{target.backend}:{target.arch}", "options": changed}

        def wrap(name: str, stage: Callable[..., Any]) -> Callable[..., Any]:
            def recorded(*arguments: Any) -> Any:
                vars(self._thread).update(stage=name, settings=settings)
                try:
                    result = self._guarded(stage, *arguments)
                finally:
                    vars(self._thread).clear()
                if name == list(stages)[-1]:
                    self._end(failed=False)
                return result

            return recorded

        stages.update({name: wrap(name, stage) for name, stage in stages.items()})


def _sources(ir: str) -> list[str]:
    """Return the files that `ir` names and that this program has read as its own Python source.

    A program may compile IR from anyone, so a location alone does not make a file fit to quote.
    """
    import linecache

    return [path for path in list(linecache.cache) if f'"{path}"' in ir]


def _interpreter() -> dict[str, Any]:
    """Return what another process needs to load the same Triton, set up in the same way."""
    import re
    import sysconfig

    environment = {name: value for name, value in os.environ.items() if re.match(_SETTINGS, name)}
    parent = os.path.dirname(os.path.dirname(sys.modules["triton"].__file__ or ""))
    if parent != sysconfig.get_path("platlib"):
        environment["PYTHONPATH"] = parent
    return {"python": sys.executable, "environment": environment}


def _instrument(compiler: Any) -> None:
    recorder = _Recorder()
    manager = compiler.ir.pass_manager
    manager.run = recorder.wrap_run(manager.run)
    make_backend = compiler.make_backend

    def recording_backend(target: Any) -> Any:
        backend = make_backend(target)
        add_stages = backend.add_stages

        def add_recorded_stages(stages: dict[str, Any], options: Any, *rest: Any) -> None:
            add_stages(stages, options, *rest)
            recorder.wrap_stages(stages, target, options)

        backend.add_stages = add_recorded_stages
        return backend

    compiler.make_backend = recording_backend


class _Finder:
    """Instruments Triton's compiler once the program has imported it, and no sooner."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: ModuleType | None = None, /
    ) -> importlib.machinery.ModuleSpec | None:
        if name != _COMPILER:
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_and_instrument(module: ModuleType) -> None:
                execute(module)
                _instrument(module)

            loader.exec_module = execute_and_instrument
        return spec


def _run_shadowed() -> None:
    """Run the environment's own sitecustomize, which this module hides."""
    here = os.path.dirname(__file__)
    others = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if _FOLDER:
    sys.meta_path.insert(0, _Finder())
_run_shadowed()
