"""Finds and applies the edits of a script. It never runs one, and does not import Triton.

docs/protocol.md describes the requests.
"""

from __future__ import annotations

import ast
import functools
import os
import sys
from typing import TYPE_CHECKING

# Under PYTHONSAFEPATH or -P, a script's own folder is not searched.
_EDITOR = os.path.dirname(os.path.abspath(__file__))
_WORKERS = os.path.dirname(_EDITOR)
sys.path[:0] = [_EDITOR, _WORKERS, os.path.join(_WORKERS, "capture")]

import moves  # noqa: E402
from draft import Draft, Edits  # noqa: E402
from explanation import explain  # noqa: E402
from size import measure  # noqa: E402
from subject import Subject  # noqa: E402
from tri_capture.script import Script, expression, parse  # noqa: E402
from tri_serving import INPUT, serve  # noqa: E402

if TYPE_CHECKING:
    from tri_serving import Message


@functools.lru_cache(maxsize=1)
def _subject(given: str) -> Subject:
    script, _, trace = given.partition("\0")
    return Subject(script, trace)


@functools.lru_cache(maxsize=1)
def _edits(subject: Subject, move: str) -> Edits:
    return moves.find(move, subject)


def _configure(script: Script, request: Message) -> Script:
    script.environment.update(request["environment"])
    for option in request["options"]:
        name, _, text = option.partition("=")
        try:
            script.options[name] = expression(repr(ast.literal_eval(text)))
        except (ValueError, SyntaxError):
            script.options[name] = ast.Constant({"true": True, "false": False}.get(text, text))
    backend, _, arch = request["target"].partition(":")
    if backend:
        warp_size = 64 if arch.startswith("gfx9") else 32
        script.target = backend, int(arch) if arch.isdigit() else arch, warp_size
        script.driver_target = script.driver_target and script.target
    return script


def answer(request: Message, given: str) -> Message:
    """Answer a request about a script, which `given` has before its trace."""
    if request["op"] == "configure":
        return measure(_configure(parse(given.partition("\0")[0]), request))
    subject = _subject(given)
    if request["op"] == "explain":
        return explain(subject, request["message"], request["line"])
    batched, alone = _edits(subject, request["move"])
    if request["op"] == "count":
        return {"batched": len(batched), "alone": len(alone)}
    draft, listed = Draft(subject), [*batched, *alone]
    for number in request["edits"]:
        listed[number](draft)
    return measure(draft.finish() or subject.script)


def _answer_from_input(request: Message) -> Message:
    with open(INPUT, encoding="utf-8", errors="replace") as file:
        return answer(request, file.read())


if __name__ == "__main__":
    # Generated kernels have sums of hundreds of terms, and every walk here is recursive.
    sys.setrecursionlimit(10_000)
    serve(_answer_from_input)
