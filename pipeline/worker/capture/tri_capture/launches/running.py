"""Has tri-reduce carry out a launch, or check it against the GPU that carries it out."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any

from .. import causes, endings, journal
from . import channel
from .arguments import Launch, Leaf
from .channel import Message
from .storages import Storages, UndescribableError


class KernelFault(RuntimeError):
    """Takes the place of a launch whose results would be garbage, or would destroy the context."""


def _integer(name: str, value: Any) -> Message:
    return {"name": name, "integer": (operator.index(value or 0) + 2**63) % 2**64 - 2**63}


def _parameters(leaf: Leaf, storages: Storages) -> Iterator[Message]:
    name, kind, value = leaf
    if leaf.is_descriptor:
        if getattr(value, "round_f32_to_tf32", False) or hasattr(value, "pixel_box_lower_corner"):
            raise UndescribableError(f"its descriptor {name} rounds to tf32, or is for im2col")
        geometry = {part: list(map(int, getattr(value, part))) for part in ("shape", "strides")}
        pads_with_nan = getattr(value, "padding", "") == "nan"
        yield {"name": name, **storages.add(leaf), **geometry, "pads_with_nan": pads_with_nan}
        for part, numbers in geometry.items():
            yield from (_integer(f"{name}.{part}[{i}]", n) for i, n in enumerate(numbers))
    elif leaf.buffer is not None:
        yield {"name": name, **storages.add(leaf)}
    elif kind.startswith(("f", "bf")):
        yield {"name": name, "float": float(value).hex()}
    elif kind.startswith(("i", "u", "*")):
        yield _integer(name, value)
    else:
        raise UndescribableError(f"its argument {name} is a {kind}")


def _cuda() -> Any:
    if "torch" not in sys.modules:
        raise UndescribableError("the program does not use PyTorch")
    return sys.modules["torch"].cuda


def _await_gpu() -> None:
    if _cuda().is_current_stream_capturing():
        raise UndescribableError("it is captured in a CUDA graph, whose replays are not seen")
    try:
        _cuda().synchronize()
    except RuntimeError as error:
        raise UndescribableError("an earlier error has destroyed the GPU's context") from error


def describe(metadata: Any) -> Message:
    """Return the keys that every launch of a kernel has."""
    kernel = {"kernel": metadata.name, "hash": metadata.hash}
    return {"op": "launch", "test": endings.current_test(), **kernel}


def send(message: Message, answer: Callable[[Message], Message] = lambda _: {}) -> Message:
    try:
        return channel.request(message, answer)
    except OSError:
        journal.lose_launch(message["kernel"])
        return {}


class _Exchange:
    def __init__(self, on_gpu: Callable[[], Any] | None) -> None:
        self.storages = Storages(on_gpu=on_gpu is not None)
        self.pending = on_gpu
        """Makes the launch on the GPU, unless that has been done."""
        self.error: Exception | None = None

    def answer(self, request: Message) -> Message:
        if request["op"] == "run":
            return self._run()
        try:
            if request["op"] == "find":
                return {"storage": self.storages.find(request["address"])}
            to_program = request["op"] == "write"
            self.storages.copy(request["path"], request["copies"], to_program=to_program)
        except (OSError, RuntimeError, UndescribableError) as error:
            return {"error": str(error)}
        return {}

    def _run(self) -> Message:
        launch, self.pending, was_launched = self.pending, None, False
        assert launch is not None
        try:
            launch()
            was_launched = True
            _cuda().synchronize()
        except Exception as error:  # noqa: BLE001
            self.error = error
        said = causes.describe(self.error).partition(" Search for ")[0] if self.error else ""
        return {"was_launched": was_launched, "error": said}


def run(launch: Launch, on_gpu: Callable[[], Any] | None = None) -> None:
    """Carry out `launch`. On a real GPU, `on_gpu` does that."""
    exchange = _Exchange(on_gpu)
    grid = list(map(operator.index, launch.grid))
    message = {**describe(launch.metadata), "grid": grid, "on_gpu": on_gpu is not None}
    try:
        if on_gpu:
            _await_gpu()
        arguments = [one for leaf in launch.leaves for one in _parameters(leaf, exchange.storages)]
        message.update(arguments=arguments, storages=exchange.storages.describe())
    except (UndescribableError, TypeError, RuntimeError) as error:
        message["obstacle"] = str(error)
    result = send(message, exchange.answer)
    if "error" in result:
        raise KernelFault(result["error"])
    if exchange.error:
        raise exchange.error
    if exchange.pending:
        exchange.pending()
