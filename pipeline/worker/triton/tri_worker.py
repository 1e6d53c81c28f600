"""The Triton back end: runs pipelines in-process, in the user's own interpreter.

It needs nothing but Triton and the standard library. docs/protocol.md describes the requests.
"""

from __future__ import annotations

import ctypes
import importlib
import json
import os
import sys

from tri_library import Library
from tri_passes import PassTable, PipelineError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tri_stages import Stages

    Message = dict[str, Any]

_INPUT = "/proc/self/fd/0"


def _record(text: str) -> None:
    os.write(2, f"\x1e{text}\n".encode())


def _print(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def _print_no_reproducers(*, threads: bool) -> None:
    """Triton prints the whole module after each failure, unless it has a path that it cannot
    open. A path also turns threads off."""
    if threads:
        os.environ.pop("TRITON_REPRODUCER_PATH", None)
    elif "TRITON_REPRODUCER_PATH" not in os.environ:
        os.environ["TRITON_REPRODUCER_PATH"] = "/dev/null/none"


class Worker:
    """Answers the program's requests."""

    def __init__(self, runtime: ctypes.CDLL) -> None:
        self._runtime = runtime
        self._library = Library()
        self._context = self._library.context()
        self._table = PassTable(self._library, self._context)
        os.environ.pop("TRITON_REPRODUCER_PATH", None)
        _print_no_reproducers(threads=False)
        # MLIR's first run replaces its crash recovery with a handler that ends the process.
        manager = self._table.manager()
        self._table.add(manager, "cse", {}, "")
        self._library.run(manager, self._library.ir.builder(self._context).create_module())

    def answer(self, request: Message) -> Message:
        try:
            if request["op"] == "run":
                return {"ok": self._run(request)}
            if request["op"] == "stages":
                return self._list_stages(request)
            if request["op"] == "build":
                manager = self._build(self._context, request["passes"], request["arch"])
                return {"ok": True, "text": manager.get_pipeline_str()}
        except PipelineError as error:
            os.write(2, f"error: {error}\n".encode() if request["op"] == "run" else b"")
            return {"ok": False, "text": str(error)}
        return {"version": self._library.version}

    def _stages(self, module: Any, stages: Message) -> Stages:
        from tri_stages import Stages  # Slow to import, and most runs need none.

        return Stages(self._library.root, module, stages["arch"], stages["options"])

    def _list_stages(self, request: Message) -> Message:
        try:
            module = self._library.parse(_INPUT, self._context)
        except RuntimeError:
            return {"ok": False, "text": "the input does not parse"}
        stages = request["stages"]
        pipelines = self._stages(module, stages).pipelines(stages["first"])
        return {"ok": True, "text": "\n".join(pipelines)}

    def _build(self, context: Any, passes: list[Message], arch: str) -> Any:
        manager = self._library.ir.pass_manager(context)
        for one in passes:
            self._table.add(manager, one["name"], one["options"], arch)
        return manager

    def _run(self, request: Message) -> bool:
        threads = request["threads"]
        _print_no_reproducers(threads=threads)
        context = self._library.context(threads=True) if threads else self._context
        try:
            module = self._library.parse(_INPUT, context)
        except RuntimeError:
            return False
        _record("start")
        passes = request["passes"]
        # One pass manager for each pass is the only way to see which of them fails.
        steps = [passes] if request["together"] and passes else [[one] for one in passes]
        for step in steps:
            manager = self._build(context, step, request["arch"])
            if len(step) == 1:
                _record(f"enter {step[0]['name']}")
            if not self._run_step(manager, module, recover=not threads):
                return False
            _record("leave")
        stages = request["stages"]
        if request["print"] == "binary":
            binary = self._stages(module, stages).build(stages["first"], _record)
            _print(binary or b"")
            return binary is not None
        if stages and passes:
            return self._stages(module, stages).generate_code(_record)
        if request["print"]:
            generic = request["print"] == "generic"
            text = self._library.show(module, generic=generic, locations=request["locations"])
            _print(text.encode())
        return True

    def _run_step(self, manager: Any, module: Any, *, recover: bool) -> bool:
        if recover:
            self._runtime.triReduceAllowRecovery()
        try:
            self._library.run(manager, module)
        except Exception as error:  # noqa: BLE001
            crashed = self._runtime.triReduceEndRecovery()
            if "PassManager::run failed" not in str(error):
                # The bindings translate a C++ exception that would have ended triton-opt.
                kind = "std::bad_alloc" if isinstance(error, MemoryError) else type(error).__name__
                text = (
                    f"terminate called after throwing an instance of '{kind}'\n  what():  {error}\n"
                )
                os.write(2, text.encode(errors="replace"))
                os._exit(1)
            if not crashed:
                _record("verify")
                module.verify()
            return False
        self._runtime.triReduceEndRecovery()
        return True


def main() -> None:
    runtime = ctypes.CDLL(None)
    try:
        worker = Worker(runtime)
        if "--preload-stages" in sys.argv:
            # Each worker that is forked would otherwise import these again.
            importlib.import_module("triton.compiler.compiler")
    except ImportError as error:
        sys.exit(f"cannot import Triton: {error}")
    # The tools that Triton starts, such as ptxas, need no crash recorder.
    os.environ.pop("LD_PRELOAD", None)
    socket = runtime.triReduceServe()
    with open(socket, "rb") as requests:
        for line in requests:
            os.write(socket, json.dumps(worker.answer(json.loads(line))).encode() + b"\n")
    os._exit(0)


if __name__ == "__main__":
    main()
