"""Writes a compilation of a running program as a standalone script."""

from __future__ import annotations

import ast
import dataclasses
import sys
from typing import Any

from . import settings
from .namespace import Namespace, Place
from .script import Parameter, Script, parse


@dataclasses.dataclass
class Written:
    text: str
    origins: list[dict[str, Any]]
    """For each statement that was copied, its line in `text`, and its place in the program."""
    losses: list[str]
    """Says of each value that is left out why it is."""
    sources: dict[str, Place]
    """Where each jit function is, by Triton's copy of its text."""


def constants_of(source: Any) -> dict[tuple[int, ...], Any]:
    """Return the constexprs by their paths. Releases differ in how they name them."""
    names = source.fn.arg_names
    constants = {
        (names.index(key),) if isinstance(key, str) else (key,) if isinstance(key, int) else key: v
        for key, v in source.constants.items()
    }
    ones = getattr(source.attrs, "equal_to_1", ())
    return {**{(index,): 1 for index in ones}, **constants}


def _attributes_of(source: Any) -> dict[tuple[int, ...], Any]:
    attrs = source.attrs
    if isinstance(attrs, dict):
        return attrs
    aligned = getattr(attrs, "divisible_by_16", None) or getattr(attrs, "divisibility_16", ())
    return {(index,): [["tt.divisibility", 16]] for index in aligned}


def _parameters_of(source: Any, namespace: Namespace) -> dict[str, Parameter]:
    constants, attributes = constants_of(source), _attributes_of(source)
    parameters = {}
    for index, name in enumerate(source.fn.arg_names):
        kind = source.signature.get(name, source.signature.get(index, "constexpr"))
        is_constant = (index,) in constants
        parameters[name] = parameter = Parameter(
            namespace.value("constexpr" if is_constant else kind)
        )
        for path, value in constants.items():
            if path[0] == index:
                parameter.constants[path[1:]] = namespace.value_or_none(
                    value, f"the argument {name}"
                )
        for path, listed in attributes.items():
            if path[0] == index and listed and path not in constants:
                parameter.attributes[path[1:]] = [list(pair) for pair in listed]
    return parameters


def _origins(script: Script, text: str, namespace: Namespace) -> list[dict[str, Any]]:
    def statements(root: ast.stmt) -> list[ast.stmt]:
        return [node for node in ast.walk(root) if isinstance(node, ast.stmt)]

    printed = {getattr(statement, "name", ""): statement for statement in ast.parse(text).body}
    return [
        {"script_line": new.lineno, **dataclasses.asdict(namespace.places[old])}
        for definition in script.definitions
        if definition in namespace.places
        for old, new in zip(statements(definition), statements(printed[vars(definition)["name"]]))
        if old in namespace.places
    ]


def _module_of_attributes() -> str:
    """Return the module that has `AttrsDescriptor`. From Triton 3.3 on, none does."""
    modules = ("triton.compiler", "triton.backends.compiler")
    return next((name for name in modules if hasattr(sys.modules[name], "AttrsDescriptor")), "")


def adapt(text: str) -> str:
    """Return a script that another release has written, as this one has to be given it."""
    script = parse(text)
    script.old_attributes = _module_of_attributes()
    return str(script)


def write(
    source: Any, target: Any, options: dict[str, Any], environment: dict[str, str]
) -> Written:
    """Write the compilation of an `ASTSource`."""
    is_gluon = "gluon" in type(source).__module__
    namespace = Namespace(gluon=is_gluon)
    parameters = _parameters_of(source, namespace)
    spelled = {k: namespace.value_or_none(v, f"the option {k}") for k, v in options.items()}
    kernel = namespace.copy_of(source.fn)
    imports = namespace.settle()
    definitions = [*(other for other in namespace.definitions if other is not kernel), kernel]
    where = (target.backend, target.arch, target.warp_size)
    script = Script(definitions, parameters, where, imports, environment, spelled, is_gluon)
    if not isinstance(source.attrs, dict):
        script.old_attributes = _module_of_attributes()
    if script.may_ask_driver():
        script.driver_target = settings.active_target()
    text = str(script)
    losses = list(dict.fromkeys(namespace.losses))
    return Written(text, _origins(script, text, namespace), losses, namespace.sources)
