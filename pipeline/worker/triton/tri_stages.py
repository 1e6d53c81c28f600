"""Drives the installed back end's own stages: to learn their passes, and to go on after them."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import io
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from tri_passes import PipelineError
from tri_serving import print_error, record


class _LoweredError(Exception):
    """Ends a dry run where the passes end."""


@contextlib.contextmanager
def _replaced(owner: Any, name: str, stand_in: Callable[..., Any]) -> Iterator[None]:
    original = getattr(owner, name, None)
    setattr(owner, name, stand_in)
    try:
        yield
    finally:
        setattr(owner, name, original)


def _value(text: str) -> Any:
    with contextlib.suppress(ValueError):
        return json.loads(text.lower() if text in ("True", "False") else text)
    return text


def reason_of(error: BaseException) -> str:
    """The first complaint of ptxas, or else the start of the exception."""
    complaint = re.search(r"^ptxas\S* .*(?:error|fatal) *: .*|`ptxas` raised .*", str(error), re.M)
    return complaint[0] if complaint else f"{type(error).__name__}: {error}".splitlines()[0]


class Stages:
    """One compilation of `module`, as the `stages` of a request describe it."""

    def __init__(self, root: Any, module: Any, request: dict[str, Any]) -> None:
        arch, options = request["arch"], request["options"]
        self._first: str = request["first"]
        self._root = root
        self._module = module
        compiler = importlib.import_module("triton.compiler.compiler")
        backends = importlib.import_module("triton.backends.compiler")
        if arch.isdigit():
            target = backends.GPUTarget("cuda", int(arch), 32)
        else:
            target = backends.GPUTarget("hip", arch, 64 if arch.startswith("gfx9") else 32)
        given = {name: _value(text) for name, _, text in (one.partition("=") for one in options)}
        for name in ("num_warps", "num_ctas"):
            if (count := module.get_int_attr("ttg." + name.replace("_", "-"))) is not None:
                given[name] = count
        self._stages: dict[str, Callable[[Any, dict[str, Any]], Any]] = {}
        try:
            backend = compiler.make_backend(target)
            parsed = backend.parse_options(given)
            takes_language = "language" in inspect.signature(backend.add_stages).parameters
            name = "GLUON" if request["gluon"] else "TRITON"
            language = [backends.Language[name]] if takes_language else []
            backend.add_stages(self._stages, parsed, *language)
        except Exception as error:
            raise PipelineError(reason_of(error)) from error
        if unknown := [name for name in given if not hasattr(parsed, name)]:
            raise PipelineError(f"it has no compile option {unknown[0]}")
        self._backend, self._options = backend, parsed
        self._metadata = {"hash": "", "target": target, **vars(parsed)}

    def _from(self, first: str, last: str = "") -> list[str]:
        names = list(self._stages)
        return names[names.index(first) if first else 0 : names.index(last) + 1 if last else None]

    def pipelines(self) -> list[str]:
        """What the stages would run, down to the LLVM dialect."""
        texts: list[str] = []

        def stop(*_: Any) -> None:
            raise _LoweredError

        def note(manager: Any, *_: Any) -> None:
            texts.append(manager.get_pipeline_str())

        with (
            _replaced(self._root.ir.pass_manager, "run", note),
            _replaced(self._root.llvm, "to_module", stop),
            # It needs the layouts of descriptors, which the passes would have chosen.
            _replaced(type(self._module), "get_tensordesc_metadata", lambda _: []),
        ):
            try:
                for name in self._from(self._first):
                    self._stages[name](self._module, self._metadata)
            except _LoweredError:
                pass
            except Exception as error:
                raise PipelineError(reason_of(error)) from error
        return texts

    def generate_code(self) -> bool:
        """Take the module, which the passes have lowered, to a binary."""
        with _replaced(self._root.ir.pass_manager, "run", lambda *_: None):
            return self.build("llir") is not None

    def compile_as_file(self) -> bool:
        """Do what `triton.compile` does with a file of IR, without its cache."""
        module = self._module
        record("enter make_source")
        try:
            module.get_function_signature(module.get_function(module.get_entry_func_name()))
        except Exception as error:  # noqa: BLE001
            print_error(reason_of(error))
            return False
        record("leave")
        return self.build() is not None

    def build(self, first: str = "", last: str = "") -> Any:
        """Run the stages, from `first` and through `last` if they are given.

        Return what the last one makes, or None if one fails.
        """
        source = self._module
        with contextlib.redirect_stdout(io.StringIO()):
            for name in self._from(first or self._first, last):
                record(f"enter make_{name}")
                try:
                    source = self._stages[name](source, self._metadata)
                except Exception as error:  # noqa: BLE001
                    print_error(reason_of(error))
                    return None
                record("leave")
        return source

    def _lower(self, *, optimizes: bool) -> tuple[bytes | None, dict[str, Any]]:
        """Return the LLVM IR of a module with layouts, and what its launcher has to know."""
        more: dict[str, Any] = {"descriptors": []}
        target = self._metadata["target"]
        if target.backend == "cuda":
            more["descriptors"] = getattr(self._module, "get_tensordesc_metadata", list)()
            # Older releases load a back end without entering it among the modules.
            version_of = self._backend.make_llir.__globals__["get_ptx_version_from_options"]
            more["ptx_version"] = version_of(self._options, target.arch)
        with contextlib.ExitStack() as stack:
            for name in () if optimizes else ("link_extern_libs", "optimize_module"):
                stack.enter_context(_replaced(self._root.llvm, name, lambda *_, **__: None))
            text = self.build(last="llir")
        return text and text.encode(), more

    def packet(self, form: str) -> bytes | None:
        """Return a line of metadata, and then the kernel in that form of the protocol's."""
        code, more = (
            (self.build(), {}) if form == "binary" else self._lower(optimizes=form != "llvm")
        )
        if code is None:
            return None
        facts = {
            key: value for key, value in self._metadata.items() if isinstance(value, (int, str))
        }
        width = self._metadata["target"].warp_size
        header = {**facts, **more, "warp_size": width, "sizes": [len(code)]}
        return json.dumps(header).encode() + b"\n" + bytes(code)
