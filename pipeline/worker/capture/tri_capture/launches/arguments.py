"""Takes the arguments of a launch apart, into the parameters that the kernel's IR has."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import writer


class Leaf(NamedTuple):
    """An argument that is no tuple and no constexpr."""

    name: str
    type: str
    """As in the kernel's signature, such as "*fp16"."""
    value: Any

    @property
    def is_descriptor(self) -> bool:
        return self.type.startswith("tensordesc")

    @property
    def buffer(self) -> Any:
        """The tensor or other object whose memory it points into, or None."""
        if not (self.is_descriptor or self.type.startswith("*")):
            return None
        value = self.value.base if self.is_descriptor else self.value
        # `triton.reinterpret` wraps a tensor.
        if not is_tensor(value) and is_tensor(getattr(value, "base", None)):
            return value.base
        return None if isinstance(value, int) else value


class Launch(NamedTuple):
    metadata: Any
    """What the compiler says of the kernel, such as `name` and `num_warps`."""
    grid: tuple[Any, Any, Any]
    leaves: list[Leaf]


def is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


class Signature:
    """The parameters of the `ASTSource` or `IRSource` that a kernel was compiled from."""

    def __init__(self, source: Any) -> None:
        names = getattr(getattr(source, "fn", None), "arg_names", [])
        self._constants = writer.constants_of(source) if names else {}
        self.parameters = []
        for key, kind in source.signature.items():
            # Old releases, and IR, key a signature by position.
            index = key if isinstance(key, int) else names.index(key)
            self.parameters.append((names[index] if names else str(index), (index,), kind))

    def leaves(self, values: Any) -> list[Leaf]:
        pairs = zip(self.parameters, values)
        return [leaf for known, value in pairs for leaf in self._flatten(*known, value)]

    def _flatten(self, name: str, path: tuple[int, ...], kind: Any, value: Any) -> Iterator[Leaf]:
        if kind == "constexpr" or path in self._constants:
            return
        if not isinstance(kind, tuple):
            yield Leaf(name, str(kind), value)
            return
        fields = getattr(value, "_fields", None)
        for index, (inner, element) in enumerate(zip(kind, value)):
            suffix = f".{fields[index]}" if fields else f"[{index}]"
            yield from self._flatten(name + suffix, (*path, index), inner, element)
