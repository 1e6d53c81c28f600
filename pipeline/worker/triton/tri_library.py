"""Loads the compiler in this interpreter's Triton, and hides how its releases differ."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import re
import sys
from types import ModuleType

from tri_probe import Probe

TYPE_CHECKING = False  # Importing `typing` would add a tenth to the start-up time.
if TYPE_CHECKING:
    from typing import Any

_EXTENSION = "triton._C.libtriton"
# A module may only have attributes with a dialect prefix, so this one makes it invalid. It also
# sorts last, which makes it easy to cut from the printed text.
_INVALID_ATTRIBUTE = "zzzz"


def _load_extension(folder: str) -> ModuleType:
    """Load only libtriton, since the rest of the package takes twice as long to import."""
    spec = importlib.machinery.PathFinder.find_spec(_EXTENSION, [os.path.join(folder, "_C")])
    if spec is not None and spec.loader is not None:
        try:
            module = importlib.util.module_from_spec(spec)
            sys.modules[_EXTENSION] = module
            spec.loader.exec_module(module)
        except ImportError:
            sys.modules.pop(_EXTENSION, None)
        else:
            return module
    return importlib.import_module(_EXTENSION)


class Library:
    """The installed libtriton."""

    def __init__(self) -> None:
        spec = importlib.util.find_spec("triton")
        if spec is None or spec.origin is None:
            raise ImportError("no module named 'triton'")
        with open(spec.origin, encoding="utf-8") as source:
            found = re.search(r"__version__ = ['\"]([^'\"]+)", source.read())
        self.version: str = found[1] if found else "(unknown version)"
        self.root: Any = _load_extension(os.path.dirname(spec.origin))
        self.path = str(self.root.__file__)
        self.probe = Probe(os.fsencode(self.path))
        self.ir: Any = self.root.ir
        self.backends: list[Any] = [
            module
            for module in vars(self.root).values()
            if hasattr(module, "load_dialects") and hasattr(module, "passes")
        ]
        self.run_takes_tag = ": str" in (self.ir.pass_manager.run.__doc__ or "")

    def context(self, *, threads: bool = False) -> Any:
        """Return a context with every dialect loaded. From Triton 3.6 on, it never has threads."""
        context = self.ir.context()
        if not threads and hasattr(context, "disable_multithreading"):
            context.disable_multithreading()
        self.ir.load_dialects(context)
        for backend in self.backends:
            backend.load_dialects(context)
        return context

    def allow_unregistered_dialects(self, context: Any) -> bool:
        """No binding does this. Return whether the probe could."""
        return self.probe.allow_unregistered_dialects(lambda: self.ir.load_dialects(context))

    def parse(self, path: str, context: Any) -> Any:
        """Parse the file at `path`. Raise RuntimeError unless it parses and verifies."""
        module = self.ir.parse_mlir_module(path, context)
        module.context = context
        return module

    def run(self, manager: Any, module: Any) -> None:
        """Run the pass manager on `module`. Raise RuntimeError if a pass fails."""
        if self.run_takes_tag:
            manager.run(module, "tri-reduce")
        else:
            manager.run(module)

    def show(self, module: Any, *, generic: bool, locations: bool) -> str:
        """Return the module's text. Before Triton 3.4, it always includes locations."""
        # No binding prints the generic form, but MLIR falls back to it for invalid IR.
        if generic:
            module.set_attr(_INVALID_ATTRIBUTE, self.ir.builder(module.context).get_unit_attr())
        plain = not locations and hasattr(module, "str_nodebug")
        text: str = module.str_nodebug() if plain else module.str()
        if not generic:
            return text
        head, _, tail = text.rpartition(_INVALID_ATTRIBUTE + "}")
        return head[:-2] + ("}" if head.endswith(", ") else "") + tail
