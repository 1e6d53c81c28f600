"""Builds pass pipelines through Triton's bindings, none of which parses pipeline text.

Each `add_*` function is called on a scratch pass manager, and the text of that manager tells
which pass it adds and which option each argument sets.
"""

from __future__ import annotations

import re
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from tri_library import Library

    Options = dict[str, str]
    # A binding, its arguments, and what the user should know of how they were chosen.
    Call = tuple[Any, list[Any], list[str]]

# For each argument type, two values with which to learn which option the argument sets. The first
# is also the guess for an omitted option whose default cannot be read.
_VALUES: dict[type, tuple[Any, Any]] = {
    str: ("gfx942", "gfx90a"),
    bool: (False, True),
    int: (1, 77),
}


class PipelineError(Exception):
    """The bindings cannot build the pipeline. The text follows MLIR's own wording."""


def _functions(module: ModuleType) -> Iterator[Any]:
    for _, item in sorted(vars(module).items()):
        if isinstance(item, ModuleType):
            yield from _functions(item)
        elif callable(item) and not isinstance(item, type):
            yield item


def _signatures(function: Any) -> Iterator[list[type]]:
    """Yield the remaining argument types of each overload that takes a pass manager first."""
    for listed in re.findall(r"\(\w+: [\w.]*pass_manager\b(.*)\) ->", function.__doc__ or ""):
        yield [
            str if name == "str" else bool if name == "bool" else int if "int" in name.lower()
            else type(None)
            for name in re.findall(r"\w+: ([^,]+)", listed)
        ]  # fmt: skip


def _convert(kind: type, name: str, text: str) -> Any:
    try:
        if kind is bool:
            return {"true": True, "1": True, "": True, "false": False, "0": False}[text.lower()]
        return int(text) if kind is int else text.strip("{}\"'")
    except (KeyError, ValueError):
        raise PipelineError(f"'{text}' is not a valid value for option {name}") from None


def _names_gpu(option: str) -> bool:
    return re.search("arch|target|capability", option) is not None


def _spelled_for(option: str, arch: str) -> str:
    return arch if option != "target" else f"cuda:{arch}" if arch.isdigit() else f"hip:{arch}"


class _Binding:
    """One overload of a function that adds a single pass."""

    def __init__(self, table: PassTable, function: Any, kinds: list[type]) -> None:
        self._table = table
        self.function = function
        self._kinds = kinds
        self._base = [_VALUES.get(kind, (None, None))[0] for kind in kinds]
        self.name, self._options = self.probe(self._base)

    def probe(self, arguments: list[Any]) -> tuple[str, Options]:
        manager = self._table.manager()
        self.function(manager, *arguments)
        return self._read(manager)

    @staticmethod
    def _read(manager: Any) -> tuple[str, Options]:
        found = re.fullmatch(r"(?:[\w.]+\()*([\w-]+)(?:\{(.*)\})?\)*", manager.get_pipeline_str())
        if not found:
            raise ValueError("it adds no pass, or several")
        return found[1], dict(re.findall(r"([\w-]+)=(\S*)", found[2] or ""))

    def _option_of(self, index: int) -> str | None:
        changed = list(self._base)
        changed[index] = _VALUES.get(self._kinds[index], (None, None))[1]
        options = self.probe(changed)[1]
        return next(
            (key for key, value in options.items() if self._options.get(key) != value), None
        )

    def _defaults(self) -> Options | None:
        """Return the options as the pass declares them, or None if this build hides that."""
        manager = self._table.manager()
        if not self._table.probe.with_default_options(lambda: self.function(manager, *self._base)):
            return None
        return self._read(manager)[1]

    def call(self, options: Options, arch: str) -> Call:
        names = [self._option_of(index) for index in range(len(self._kinds))]
        defaults = self._defaults() if {*names} - {None, *options} else {}
        values, notes = [], []
        for name, kind, guess in zip(names, self._kinds, self._base):
            if name is None:
                values.append(arch if kind is str and arch else guess)
            elif name in options:
                values.append(_convert(kind, name, options[name]))
            elif kind is str and arch and _names_gpu(name) and not (defaults or {}).get(name):
                values.append(_spelled_for(name, arch))
                notes.append(
                    f"{self.name} is given no {name}, so it has the module's, {values[-1]}"
                )
            elif defaults is not None:
                values.append(_convert(kind, name, defaults[name]))
            else:
                values.append(int(arch) if arch.isdigit() and _names_gpu(name) else guess)
                notes.append(
                    f"this build hides the defaults of {self.name}, so {name}={values[-1]} is a "
                    "guess. Spell the option out"
                )
        return self.function, values, notes


class PassTable:
    """The passes for which Triton and its installed back ends have Python bindings."""

    def __init__(self, library: Library, context: Any) -> None:
        self._library = library
        self._context = context
        self.probe = library.probe
        self._bindings: dict[str, list[_Binding]] = {}
        self._calls: dict[str, Call] = {}
        for owner in [library.root, *library.backends]:
            for function in _functions(owner.passes):
                for kinds in _signatures(function):
                    try:
                        binding = _Binding(self, function, kinds)
                    except (TypeError, ValueError, RuntimeError):
                        continue
                    self._bindings.setdefault(binding.name, []).append(binding)

    def manager(self) -> Any:
        return self._library.ir.pass_manager(self._context)

    def add(self, manager: Any, name: str, options: Options, arch: str) -> list[str]:
        """Add a pass to `manager`, and return notes. `arch` is for a target with no default."""
        key = repr((name, options, arch))
        if key not in self._calls:
            self._calls[key] = self._closest(name, options, arch)
        function, arguments, notes = self._calls[key]
        try:
            function(manager, *arguments)
        except TypeError:
            raise PipelineError(f"an option of {name} is out of range") from None
        return notes

    def binding_of(self, name: str) -> str:
        """Return the qualified name of the function that adds a pass."""
        function = self._bindings[name][0].function
        return f"{function.__module__}.{function.__name__}"

    def _closest(self, name: str, options: Options, arch: str) -> Call:
        if name not in self._bindings:
            raise PipelineError(f"'{name}' does not refer to a registered pass")
        calls = [(binding, binding.call(options, arch)) for binding in self._bindings[name]]
        if len(calls) > 1:
            calls.sort(key=lambda one: len(options.items() - one[0].probe(one[1][1])[1].items()))
        return calls[0][1]
