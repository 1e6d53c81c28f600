"""The Triton back end: runs pipelines in-process, in the user's own interpreter.

It needs nothing but Triton and the standard library. docs/protocol.md describes the requests.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys

# Under PYTHONSAFEPATH or -P, a script's own folder is not searched.
sys.path.insert(0, os.path.dirname(__file__))

from tri_library import Library
from tri_passes import PassTable, PipelineError
from tri_serving import INPUT, print_error, print_no_reproducers, record, run_passes, serve

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tri_rewrites import Watcher
    from tri_serving import Message
    from tri_stages import Stages


def _print(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


class Worker:
    """Answers the program's requests."""

    def __init__(self) -> None:
        self._library = Library()
        if not hasattr(self._library.ir.pass_manager, "get_pipeline_str"):
            sys.exit(f"Triton {self._library.version} is too old to replay IR; 3.3.1 is the first")
        self._context = self._library.context()
        self._allows_unregistered = False
        self._table = PassTable(self._library, self._context)
        os.environ.pop("TRITON_REPRODUCER_PATH", None)
        print_no_reproducers(threads=False)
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
                manager, notes = self._build(self._context, request["passes"], request["arch"])
                text = manager.get_pipeline_str()
                bindings = [self._table.binding_of(one["name"]) for one in request["passes"]]
                return {"ok": True, "text": text, "notes": notes, "bindings": bindings}
        except PipelineError as error:
            if request["op"] == "run":
                print_error(str(error))
            return {"ok": False, "text": str(error)}
        return {"version": self._library.version, "library": self._library.path}

    def _stages(self, module: Any, stages: Message) -> Stages:
        from tri_stages import Stages  # Slow to import, and most runs need none.

        return Stages(self._library.root, module, stages)

    def _watch(self, module: Any, rewrites: Message) -> Watcher | None:
        from tri_rewrites import Watcher  # As for the stages.

        return Watcher.start(self._library, module, rewrites)

    def _list_stages(self, request: Message) -> Message:
        try:
            module = self._library.parse(INPUT, self._context)
        except RuntimeError:
            return {"ok": False, "text": "the input does not parse"}
        before = module.str()
        pipelines = self._stages(module, request["stages"]).pipelines()
        # A stage hands some compile options, such as maxnreg, to its passes as attributes.
        after = module.str()
        return {"ok": True, "text": "\n".join(pipelines), "ir": "" if after == before else after}

    def _build(self, context: Any, passes: list[Message], arch: str) -> tuple[Any, list[str]]:
        manager = self._library.ir.pass_manager(context)
        notes = []
        for one in passes:
            notes += self._table.add(manager, one["name"], one["options"], arch)
        return manager, notes

    def _context_for(self, request: Message) -> Any:
        if not request["unregistered"]:
            return self._library.context(threads=True) if request["threads"] else self._context
        if not self._allows_unregistered:
            self._allows_unregistered = self._library.allow_unregistered_dialects(self._context)
        if not self._allows_unregistered:
            raise PipelineError(
                "this build of Triton has no symbols, so it cannot allow unregistered dialects. "
                "Use --opt triton-opt"
            )
        return self._context

    def _run(self, request: Message) -> bool:
        threads = request["threads"]
        print_no_reproducers(threads=threads)
        context = self._context_for(request)
        plan = request["breakpoints"]
        self._library.probe.cover(plan)
        try:
            module = self._library.parse(INPUT, context)
        except RuntimeError:
            return False
        record("start")
        passes = request["passes"]
        watcher = self._watch(module, request["rewrites"]) if request["rewrites"] else None
        # One pass manager for each pass is the only way to see which of them fails.
        steps = [passes] if request["together"] and passes else [[one] for one in passes]
        for step in steps:
            manager, _ = self._build(context, step, request["arch"])
            name = step[0]["name"] if len(step) == 1 else ""
            if name:
                record(f"enter {name}")
            runner = functools.partial(watcher.run, name) if watcher else self._library.run
            run = functools.partial(runner, manager, module)
            # Only now has the pass before been destroyed, whose lines must not count.
            if plan and name and plan["pass"] == name and self._library.probe.arm(plan):
                record("probe")
            # A recovery would jump over the watcher's frames, which Python does not survive.
            passed = run_passes(run, module, recover=not threads and not watcher)
            self._library.probe.mute()
            if not passed:
                return False
            record("leave")
        stages = request["stages"]
        if request["print"] in ("binary", "llvm", "optimized-llvm"):
            packet = self._stages(module, stages).packet(request["print"])
            _print(packet or b"")
            return packet is not None
        if stages and stages["last"]:
            if self._stages(module, stages).build(last=stages["last"]) is None:
                return False
        elif stages and stages["file"]:
            return self._stages(module, stages).compile_as_file()
        elif stages and passes:
            return self._stages(module, stages).generate_code()
        if request["print"]:
            generic = request["print"] == "generic"
            text = self._library.show(module, generic=generic, locations=request["locations"])
            _print(text.encode())
        return True


def main() -> None:
    try:
        worker = Worker()
        if "--preload-stages" in sys.argv:
            # Each worker that is forked would otherwise import these again.
            importlib.import_module("triton.compiler.compiler")
    except ImportError as error:
        sys.exit(f"cannot import Triton: {error}")
    serve(worker.answer)


if __name__ == "__main__":
    main()
