"""Lets a listener wrap the steps of each compilation, in any release of Triton."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any, Protocol

COMPILER = "triton.compiler.compiler"


class Listener(Protocol):
    """Each method that gets `proceed` has to call it, and to return its result."""

    def compile(self, proceed: Callable[[], Any], source: Any, options: dict[str, Any]) -> Any: ...

    def begin(self, backend: Any) -> None:
        """Tell of the back end that the compilation will use."""

    def front_end(self) -> None:
        """Tell that the cache has missed, so that the front end runs next."""

    def stage(self, proceed: Callable[[], Any], name: str, metadata: dict[str, Any]) -> Any:
        """Wrap one stage, which may add to `metadata`."""

    def passes(self, run: Callable[[Any], Any], manager: Any, module: Any) -> Any:
        """Wrap one pipeline. `run` runs a pass manager on the module."""


def instrument(compiler: Any, listener: Listener) -> None:
    """Patch the module COMPILER. Other modules copy its names, so do it as soon as it has run."""
    compile_, make_backend = compiler.compile, compiler.make_backend
    run = compiler.ir.pass_manager.run

    @functools.wraps(compile_)
    def listened_compile(
        src: Any, target: Any = None, options: Any = None, *rest: Any, **more: Any
    ) -> Any:
        proceed = functools.partial(compile_, src, target, options, *rest, **more)
        return listener.compile(proceed, src, options or {})

    def listened_backend(target: Any) -> Any:
        backend = make_backend(target)
        add_stages = backend.add_stages

        def add_listened_stages(stages: dict[str, Any], *rest: Any, **more: Any) -> None:
            add_stages(stages, *rest, **more)
            stages.update({name: listened_stage(name, stage) for name, stage in stages.items()})
            listener.front_end()

        backend.add_stages = add_listened_stages
        listener.begin(backend)
        return backend

    def listened_stage(name: str, stage: Callable[..., Any]) -> Callable[..., Any]:
        return lambda source, metadata: listener.stage(
            functools.partial(stage, source, metadata), name, metadata
        )

    def listened_run(manager: Any, module: Any, *rest: Any) -> Any:
        return listener.passes(lambda chosen: run(chosen, module, *rest), manager, module)

    compiler.compile, compiler.make_backend = listened_compile, listened_backend
    compiler.ir.pass_manager.run = listened_run
    # These have their copies already if a start-up file of the user's has imported Triton.
    for name in ("triton", "triton.compiler"):
        if (names := getattr(sys.modules.get(name), "__dict__", {})).get("compile") is compile_:
            names["compile"] = listened_compile
