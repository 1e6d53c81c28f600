"""The changes that a workaround module makes through Triton's Python."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from typing import Any

from tri_scope import Change, triton


class _Assignment(Change):
    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value


class SetOption(_Assignment):
    @contextlib.contextmanager
    def applied(self, source: Any, options: dict[str, Any]) -> Iterator[None]:
        options[self.name] = self.value
        yield


class SetConstexpr(_Assignment):
    @contextlib.contextmanager
    def applied(self, source: Any, options: dict[str, Any]) -> Iterator[None]:
        index = source.fn.arg_names.index(self.name)
        # Releases differ in how they name a constexpr.
        keys = (self.name, index, (index,))
        source.constants = {k: self.value if k in keys else v for k, v in source.constants.items()}
        yield


class SetVariable(_Assignment):
    @contextlib.contextmanager
    def applied(self, source: Any, options: dict[str, Any]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if self.name in os.environ:
                stack.callback(os.environ.__setitem__, self.name, os.environ[self.name])
            else:
                stack.callback(os.environ.pop, self.name, None)
            # A knob that the program has assigned to no longer reads its variable.
            for backend in ("amd", "nvidia"):
                group: Any = getattr(getattr(triton, "knobs", None), backend, None)
                for name, knob in getattr(group, "knob_descriptors", {}).items():
                    if knob.key == self.name and name in vars(group):
                        stack.callback(vars(group).__setitem__, name, vars(group).pop(name))
            os.environ[self.name] = self.value
            yield


class SetLoopAttribute(_Assignment):
    def install(self, kernel: str) -> None:
        construct = triton.language.range.__init__

        @functools.wraps(construct)
        def construct_changed(loop: Any, *arguments: Any, **more: Any) -> None:
            construct(loop, *arguments, **more)
            if self.is_active() and getattr(loop, self.name, None) is not None:
                setattr(loop, self.name, self.value)

        triton.language.range.__init__ = construct_changed


class KeepConfigs(Change):
    def __init__(self, *kept: dict[str, Any]) -> None:
        self.kept = kept

    def _keeps(self, config: Any) -> bool:
        return any(kept.items() <= config.all_kwargs().items() for kept in self.kept)

    def install(self, kernel: str) -> None:
        prune = triton.runtime.Autotuner.prune_configs

        def prune_further(tuner: Any, arguments: Any) -> Any:
            if tuner.base_fn.__name__ == kernel:
                tuner.configs = [*filter(self._keeps, tuner.configs)] or tuner.configs
            return prune(tuner, arguments)

        triton.runtime.Autotuner.prune_configs = prune_further


class CompileInProcess(Change):
    """Inductor's subprocesses never import this module, and its cache of graphs holds binaries."""

    def install(self, kernel: str) -> None:
        os.environ.update(TORCHINDUCTOR_COMPILE_THREADS="1", TORCHINDUCTOR_FX_GRAPH_CACHE="0")
        config: Any = sys.modules.get("torch._inductor.config")
        if config:
            config.compile_threads, config.fx_graph_cache = 1, False


class SkipPass(Change):
    def __init__(self, binding: str) -> None:
        self.binding = binding

    def install(self, kernel: str) -> None:
        _, *path, name = self.binding.split(".")
        owner = functools.reduce(getattr, path, triton)
        add = getattr(owner, name)
        setattr(owner, name, lambda *values: None if self.is_active() else add(*values))
