"""Runs scripts that compile one Triton kernel, in-process, in the user's own interpreter.

It needs nothing but Triton and the standard library. docs/protocol.md describes the requests.
"""

from __future__ import annotations

import contextlib
import dis
import functools
import gc
import importlib
import io
import itertools
import json
import keyword
import linecache
import os
import re
import sys
import tempfile
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

# Under PYTHONSAFEPATH or -P, a script's own folder is not searched.
sys.path.insert(0, os.path.dirname(__file__))
sys.path.insert(1, os.path.join(os.path.dirname(__file__), "capture"))

from tri_capture import causes, hooks, settings, writer
from tri_capture.imports import after_import
from tri_probe import Probe
from tri_serving import INPUT, print_error, print_no_reproducers, record, run_passes, serve
from tri_shortcuts import PassCall, Shortcuts
from tri_stages import reason_of
from tri_tracer import Tracer

if TYPE_CHECKING:
    from tri_serving import Message

# This loads what the first compilation would, so that no worker has to.
_WARM_UP = """
import triton, triton.language as tl
from triton.backends.compiler import GPUTarget
@triton.jit
def f(a):
    tl.store(a, tl.sum(tl.zeros([2], tl.float32), 0) + tl.load(a))
triton.compile(triton.compiler.ASTSource(f, {'a': '*fp32'}), target=GPUTarget('cuda', 80, 32))
"""


class _Ended(BaseException):
    """Ends a compilation whose outcome is known, past any handler of Triton's."""

    def __init__(self, *, passed: bool) -> None:
        self.passed = passed


def _identity_of(error: BaseException, script: str) -> str:
    """Return a text that stays the same for one error of the front end, however it is reached."""
    last: Any = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    code, line = last.tb_frame.f_code, last.tb_lineno
    site = "" if code.co_filename == INPUT else f"{os.path.basename(code.co_filename)}:{line}"
    # This leaves out numbers, and so shapes and positions.
    words = re.findall(r"\b[A-Za-z_]\w+", causes.describe(error))
    if code.co_code[last.tb_lasti] != dis.opmap["RAISE_VARARGS"]:
        return " ".join([site, *words])
    # A word of the message may be a name in the script, unless it is in the text that raised it.
    around = linecache.getlines(code.co_filename)[max(line - 8, 0) : line + 8]
    names = {*re.findall(r"\w+", re.sub(r"""\.\w+|'[^']*'|"[^"]*\"""", "", script))}
    names = (names | {*keyword.kwlist, "constexpr"}) - {*re.findall(r"\w+", "".join(around))}
    return " ".join([site, *(word for word in words if word not in names)])


def _resources_in(metadata: dict[str, Any]) -> dict[str, int]:
    """Return what a launch needs, under the names that Triton's `OutOfResources` has."""
    return {
        "shared memory": metadata["shared"],
        "tensor memory": metadata.get("tmem_size") or 0,
        "threads": metadata["num_warps"] * metadata["target"].warp_size,
    }


class Worker:
    """Answers the program's requests, and is the listener of the compilations that they run."""

    def __init__(self) -> None:
        # A script has to set what it needs, or it would fail only on this machine.
        wanted = json.loads(os.environ.get("TRI_REDUCE_SETTINGS", "{}"))
        settings.keep_only(wanted)
        after_import(hooks.COMPILER, lambda compiler: hooks.instrument(compiler, self))
        self._compiler: Any = importlib.import_module(hooks.COMPILER)
        # The place that raised an error tells it from others, so it has to stay in the traceback.
        vars(self._compiler)["filter_traceback"] = lambda _: None
        # No run finds anything in a cache, so none needs a key that hashes all of libtriton.
        for module in (self._compiler, sys.modules["triton.runtime.cache"]):
            vars(module)["triton_key"] = str
        settings.keep_only(wanted)
        os.environ.pop("TRITON_REPRODUCER_PATH", None)
        self._shortcuts = Shortcuts(self._compiler)
        self._driver = sys.modules["triton.runtime"].driver
        self._no_driver = dict(vars(self._driver))
        self._tracer = Tracer()
        self._library = str(sys.modules["triton._C.libtriton"].__file__)
        self._probe = Probe(os.fsencode(self._library))
        self._pass_names: dict[Any, str] = {}
        self._request: Message = {}
        self._stage = ""
        # MLIR's first run replaces its crash recovery with a handler that ends the process.
        self.run(_WARM_UP, {"exact": False, "print": "", "stage": "ttir", "pass": ""})
        gc.freeze()

    def answer(self, request: Message) -> Message:
        if request["op"] != "compile":
            return {"version": sys.modules["triton"].__version__, "library": self._library}
        self._probe.cover(request["breakpoints"])
        with open(INPUT, encoding="utf-8") as file:
            script = file.read()
        return {"ok": self.run(writer.adapt(script) if request["foreign"] else script, request)}

    def run(self, script: str, request: Message) -> bool:
        """Run a script as far as a `compile` request says, and return whether it passed."""
        self._request, self._stage = request, ""
        # The script before this one may have set a driver of its own.
        vars(self._driver).update(self._no_driver)
        linecache.cache[INPUT] = (len(script), None, script.splitlines(keepends=True), INPUT)
        sys.modules["script"] = module = ModuleType("script")
        module.__file__ = INPUT
        with contextlib.ExitStack() as stack:
            stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
            print_no_reproducers(threads=request["exact"])
            if request["exact"]:
                os.environ["TRITON_CACHE_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
            else:
                stack.enter_context(self._shortcuts.taken())
            if request["print"] == "trace":
                stack.enter_context(self._tracer.tracing())
            try:
                exec(request.get("prelude", ""), vars(ModuleType("prelude")))
                exec(compile(script, INPUT, "exec", dont_inherit=True), vars(module))
            except _Ended as ended:
                return ended.passed
            except Exception as error:  # noqa: BLE001
                self._report(error, script)
                return False
        return True

    def _report(self, error: Exception, script: str) -> None:
        cause = causes.innermost(error)
        if self._stage != "frontend":
            print_error(reason_of(cause))
            return
        # The verifier has said why by itself.
        if str(cause) != "error encountered during parsing":
            record(f"exception {_identity_of(cause, script)}")
        print_error(causes.describe(cause))

    def compile(self, proceed: Callable[[], Any], _source: Any, _options: dict[str, Any]) -> Any:
        record("start")
        self._enter("frontend")
        return proceed()

    def begin(self, backend: Any) -> None:
        if not self._request["exact"]:
            backend.hash = str  # NVIDIA's would start ptxas.

    def front_end(self) -> None:
        pass

    def _enter(self, stage: str) -> None:
        if self._stage and self._stage == self._request["stage"]:
            raise _Ended(passed=True)
        self._stage = stage
        record(f"stage {stage}")

    def stage(self, proceed: Callable[[], Any], name: str, metadata: dict[str, Any]) -> Any:
        self._enter(name)
        record(f"enter make_{name}")
        result = proceed()
        record("leave")
        if name == "llir" and self._request["print"] == "resources":
            os.write(1, json.dumps(_resources_in(metadata)).encode())
        return result

    def _name_of(self, call: PassCall, context: Any) -> str:
        function, arguments, keywords = call
        if function not in self._pass_names:
            manager = self._compiler.ir.pass_manager(context)
            function(manager, *arguments, **keywords)
            # Before Triton 3.3, the binding's name is all that there is.
            own = function.__name__.removeprefix("add_").replace("_", "-")
            text = getattr(manager, "get_pipeline_str", lambda: own)()
            self._pass_names[function] = re.sub(r"^(?:[\w.]+\()*|[{),].*", "", text)
        return self._pass_names[function]

    def _steps(self, context: Any) -> list[tuple[str, list[PassCall]]]:
        """Group the noted passes by pass manager. Only one that runs alone is seen to fail."""
        calls, wanted = self._shortcuts.passes[:], self._request["pass"]
        self._shortcuts.passes.clear()
        if not wanted:
            return [(self._name_of(call, context), [call]) for call in calls]
        groups = itertools.groupby(calls, lambda call: self._name_of(call, context) == wanted)
        return [(wanted if is_wanted else "another pass", [*group]) for is_wanted, group in groups]

    def passes(self, run: Callable[[Any], Any], manager: Any, module: Any) -> Any:
        if self._request["print"] == "ir":
            os.write(1, module.str().encode())
            if not self._request["stage"]:
                raise _Ended(passed=True)
            self._request["print"] = ""
        exact, wanted = self._request["exact"], self._request["pass"]
        steps = [("", [])] if exact else self._steps(module.context)
        names = [name for name, _ in steps]
        is_last = self._stage == self._request["stage"] and wanted and wanted in names
        while is_last and steps[-1][0] != wanted:
            steps.pop()
        record("leave")
        for name, calls in steps:
            chosen = manager if exact else self._compiler.ir.pass_manager(module.context)
            for function, arguments, keywords in calls:
                function(chosen, *arguments, **keywords)
            record(f"enter {name}")
            if not run_passes(functools.partial(run, chosen), module, recover=not exact):
                raise _Ended(passed=False)
            record("leave")
        if is_last or (self._stage == self._request["stage"] and self._request.get("passes_only")):
            raise _Ended(passed=True)
        record(f"enter make_{self._stage}")


def main() -> None:
    try:
        worker = Worker()
    except ImportError as error:
        sys.exit(f"cannot import Triton: {error}")
    serve(worker.answer)


if __name__ == "__main__":
    main()
