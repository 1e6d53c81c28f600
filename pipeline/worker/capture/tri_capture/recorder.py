"""Records what Triton is compiling, in a process of a program that is being captured.

Before each step of a compilation, its record goes to a `.running` file. Success removes the file,
and an exception renames it to `.failed`. So an abort or a hang, which no handler sees, leaves it as
it is. docs/protocol.md lists the files.
"""

from __future__ import annotations

import contextlib
import functools
import json
import linecache
import os
import re
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from . import causes, endings, journal, settings, tuning, writer
from .namespace import Place

# The IR itself says these.
_OPTIONS_IN_IR = ("num_ctas", "num_warps", "ir_override")


def _blank_record() -> dict[str, Any]:
    return {
        "python": sys.executable,
        "triton": sys.modules["triton"].__version__,
        "torch": str(getattr(sys.modules.get("torch"), "__version__", "")),
        "environment": {**settings.variables(), **settings.search_path()},
        "test": endings.current_test(),
    }


def _describe_source(
    source: Any, backend: Any, given: dict[str, Any], sources: dict[str, Place]
) -> dict[str, Any]:
    """Return the keys of the record that tell of the kernel, and add its functions to `sources`."""
    target, options = backend.target, settings.chosen_options(backend, given)
    plain = {k: v for k, v in options.items() if isinstance(v, (bool, int, str))}
    record: dict[str, Any] = {
        "target": f"{target.backend}:{target.arch}",
        "options": [f"{k}={v}" for k, v in plain.items() if k not in _OPTIONS_IN_IR],
    }
    if not hasattr(source, "fn"):
        return {**record, "losses": ["it was compiled from IR, and so has no Python source"]}
    tuned: dict[str, Any] = {
        name: given[name] for name in ("num_warps", "num_stages") if name in given
    }
    described = tuning.describe(source, {**vars(backend.parse_options({})), **options})
    config = ", ".join(f"{k}={v}" for k, v in {**described["constexprs"], **tuned, **plain}.items())
    record.update(kernel=source.fn.__name__, config=config, tuning=described)
    written = writer.write(source, target, options, settings.portable_variables())
    sources.update(written.sources)
    return {**record, "script": written.text, "origins": written.origins, "losses": written.losses}


def _describe_calls(error: BaseException, sources: dict[str, Place]) -> list[dict[str, Any]]:
    """Return the program's lines that the front end's exceptions name, the outermost first."""
    calls = []
    for link in causes.chain(error):
        text, line = getattr(link, "src", ""), getattr(getattr(link, "node", None), "lineno", 0)
        if line and (place := sources.get(text)):
            quoted = text.split("\n")[line - 1].strip()
            calls.append({**vars(place), "line": place.line + line - 1, "text": quoted})
    return calls


def _describe_pipeline(manager: Any, module: Any) -> dict[str, Any]:
    if not hasattr(manager, "get_pipeline_str"):
        return {"too_old": True}
    ir = module.str()
    # A program may compile IR from anyone, so a location alone does not make a file fit to quote.
    sources = [path for path in list(linecache.cache) if f'"{path}"' in ir]
    return {"ir": ir, "pipeline": manager.get_pipeline_str(), "sources": sources}


def _save_kernel(kernel: Any, record: dict[str, Any], steps: list[dict[str, Any]]) -> None:
    """Keep what its launches will need of a kernel, in whichever process those are made."""
    metadata, folder = kernel.metadata, os.path.join(journal.FOLDER, "kernels")
    # The metadata also counts the warps that specialization has added.
    warps = re.search(r'\.num-warps" = (\d+)', steps[-1]["ir"]) if steps else None
    in_ir = [
        f"num_warps={warps[1] if warps else metadata.num_warps}",
        f"num_ctas={metadata.num_ctas}",
    ]
    saved = {
        **{key: record[key] for key in ("python", "triton", "environment", "target")},
        "name": metadata.name,
        "compilation": record,
        "options": [*record["options"], *in_ir],
        "pipelines": [step["pipeline"] for step in steps],
    }
    if steps and steps[-1]["stage"] == "llir":
        saved.update(source=steps[0]["ir"], sources=steps[0]["sources"], ttgir=steps[-1]["ir"])
    os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f"{os.getpid()}-{threading.get_ident()}")
    with open(partial, "w", encoding="utf-8") as file:
        json.dump(saved, file)
    os.replace(partial, os.path.join(folder, f"{metadata.hash}.json"))


class _Compilation(threading.local):
    """The compilation that a thread is running. Outside of one, `source` is None."""

    source: Any = None
    options: dict[str, Any]
    backend: Any
    record: dict[str, Any]
    """What is known of it at every step."""
    sources: dict[str, Place]
    saved: dict[str, Any] | None = None
    lowering: dict[str, Any] | None = None
    """The input of the lowering's passes, once those have succeeded."""
    steps: list[dict[str, Any]]
    """Each pipeline with its stage and its input, up to the first of the lowering."""


class Recorder:
    """A listener of `hooks`. Whatever goes wrong in it, the compilation goes on untouched."""

    def __init__(self) -> None:
        self._current = _Compilation()

    def _path(self) -> str:
        return os.path.join(journal.FOLDER, f"{os.getpid()}-{threading.get_ident()}.running")

    def _save(self, describe: Callable[[], dict[str, Any]]) -> None:
        try:
            self._current.saved = record = describe()
            with open(self._path() + ".new", "w", encoding="utf-8") as file:
                json.dump(record, file)
            os.replace(self._path() + ".new", self._path())
        except Exception as error:  # noqa: BLE001
            journal.warn(f"a compilation could not be recorded: {causes.describe(error)}")

    def _record(self) -> dict[str, Any]:
        """Return what is known of the compilation, whatever step it is at."""
        current = self._current
        if current.source is None:
            return _blank_record()
        if not current.record:
            current.record = {**_blank_record(), "stage": "frontend", **self._describe_kernel()}
        return current.record

    def _describe_kernel(self) -> dict[str, Any]:
        current = self._current
        try:
            return _describe_source(
                current.source, current.backend, current.options, current.sources
            )
        except Exception as error:  # noqa: BLE001
            return {"losses": [f"writing it raised {causes.describe(error)}"]}

    def _finish(self, proceed: Callable[[], Any]) -> Any:
        """Run `proceed`, and keep the record only if that raises."""
        try:
            result = proceed()
        except BaseException as error:
            self._save(functools.partial(self._failed, error))
            with contextlib.suppress(OSError):
                failed = os.path.join(journal.FOLDER, f"{time.time_ns()}-{os.getpid()}.failed")
                os.replace(self._path(), failed)
            raise
        finally:
            with contextlib.suppress(OSError):
                os.remove(self._path())
        return result

    def _failed(self, error: BaseException) -> dict[str, Any]:
        current = self._current
        record = {**(current.saved or self._record()), **endings.describe_failure(error)}
        if current.source is None:
            return record
        # The front end may have made the driver since the script was written.
        return {
            **record,
            **self._describe_kernel(),
            "calls": _describe_calls(error, current.sources),
        }

    def compile(self, proceed: Callable[[], Any], source: Any, options: dict[str, Any]) -> Any:
        current = self._current
        current.source, current.options, current.backend = source, options, None
        current.record, current.sources, current.saved, current.lowering = {}, {}, None, None
        current.steps = []
        journal.append("compiled", "")
        try:
            kernel = self._finish(proceed)
            if journal.TARGET or journal.IS_CHECKING:
                self._keep(kernel)
            return kernel
        finally:
            vars(current).clear()

    def _keep(self, kernel: Any) -> None:
        try:
            _save_kernel(kernel, self._record(), self._current.steps)
        except Exception as error:  # noqa: BLE001
            journal.warn(f"a kernel could not be recorded: {causes.describe(error)}")

    def begin(self, backend: Any) -> None:
        self._current.backend = backend

    def front_end(self) -> None:
        if self._current.source is not None:
            self._save(self._record)

    def stage(self, proceed: Callable[[], Any], name: str, _metadata: dict[str, Any]) -> Any:
        current = self._current
        if current.source is not None:
            self._save(lambda: self._enter(name))
        return proceed()

    def _enter(self, stage: str) -> dict[str, Any]:
        record = self._record()
        record["stage"] = stage
        return {**record, **(self._current.lowering or {})}

    def passes(self, run: Callable[[Any], Any], manager: Any, module: Any) -> Any:
        current, pipeline = self._current, dict[str, Any]()

        def describe() -> dict[str, Any]:
            pipeline.update(_describe_pipeline(manager, module))
            return {**self._record(), **pipeline}

        self._save(describe)
        if current.source is None:
            return self._finish(lambda: run(manager))
        result = run(manager)
        if current.lowering is None and "ir" in pipeline:
            current.steps.append({**pipeline, "stage": current.record.get("stage")})
            # Without a whole script, this is what travels best to another release.
            if current.record.get("losses"):
                current.record.setdefault("earliest", pipeline["ir"])
        # What fails after the lowering's passes is reproduced from their start.
        if current.record.get("stage") == "llir" and current.lowering is None:
            current.lowering = {**pipeline, "lowered": True}
        self._save(lambda: {**self._record(), **(current.lowering or {})})
        return result
