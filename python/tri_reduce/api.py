"""Calls of the program's commands. Each result keeps the command's whole JSON in `json`."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar, Union

from . import program

Word = Union[str, os.PathLike[str]]
Json = dict[str, Any]
T = TypeVar("T")


class Error(Exception):
    """The program could not answer. `exit_code` is as in its documentation."""

    def __init__(self, message: str, exit_code: int) -> None:
        super().__init__(message)
        self.exit_code = exit_code


@dataclass(frozen=True)
class Failure:
    kind: str
    pass_name: str | None
    message: str | None
    detail: str | None


@dataclass(frozen=True)
class Reduction:
    failure: Failure | None
    """It is None only under `--test`."""
    reproducer: Path | None
    python: Path | None
    """The script, which only a program has."""
    replay: str
    """A command that shows the failure."""
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Finding:
    blame: Literal["kernel", "compiler"]
    kind: str
    kernel: str | None
    pass_name: str | None
    message: str
    detail: str | None
    location: str | None
    argument: str | None
    program: list[int] | None
    offset: int | None
    tests: list[str]
    reproducer: Path | None
    python: Path | None


@dataclass(frozen=True)
class Unchecked:
    kernel: str
    reason: str
    launches: int


@dataclass(frozen=True)
class Check:
    is_clean: bool
    """There was a launch, each was checked, and nothing was found."""
    launches: int
    program_exit: int
    findings: list[Finding]
    unchecked: list[Unchecked]
    json: Json = field(repr=False)


@dataclass(frozen=True)
class Diagnosis:
    path: str
    stage: str | None
    cause: str | None
    bucket: str | None
    pass_name: str | None
    location: str | None
    error: str | None
    """Why the file could not be read."""
    json: Json = field(repr=False)


def _build(kind: type[T], entry: Json, **given: Any) -> T:
    known = {**entry, "pass_name": entry.get("pass"), "json": entry, **given}
    return kind(**{one.name: known.get(one.name) for one in fields(kind)})  # type: ignore[arg-type]


def _path(name: str | None, cwd: Word | None) -> Path | None:
    return Path(cwd or "", name) if name else None


def _file(path: Word) -> str:
    """Keep a path from being read as an option, or as the name of a command."""
    return os.path.join(os.curdir, path)


def _words(words: Sequence[Word], name: str) -> list[str]:
    if isinstance(words, str):
        raise TypeError(f"{name} must be a list of words, not one string")
    return [os.fspath(word) for word in words]


def _run(
    name: str, flags: dict[str, Word | int | None], rest: list[str], cwd: Word | None
) -> tuple[int, Json]:
    given = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    done = subprocess.run(
        [program.path(), name, "--json", "--quiet", *given, *rest],
        cwd=cwd,
        env={**os.environ, **program.ENVIRONMENT},
        stdout=subprocess.PIPE,
        check=False,
    )
    answer = json.loads(done.stdout or '{"error": "tri-reduce ended without an answer"}')
    if "error" in answer:
        raise Error(answer["error"], done.returncode)
    return done.returncode, answer


def reduce(
    source: Word | Sequence[Word],
    *,
    output: Word | None = None,
    target: str | None = None,
    device: str | None = None,
    python: Word | None = None,
    oracle: str | None = None,
    options: Sequence[Word] = (),
    cwd: Word | None = None,
) -> Reduction:
    """Reduce a file, or what a command fails to compile. Raise `Error` if nothing fails."""
    is_file = isinstance(source, (str, os.PathLike))
    words = [_file(source)] if is_file else ["--", *_words(source, "source")]  # type: ignore[arg-type]
    flags = {
        "output": output,
        "target": target,
        "device": device,
        "python": python,
        "oracle": oracle,
    }
    _, answer = _run("reduce", dict(flags), [*_words(options, "options"), *words], cwd)
    return Reduction(
        answer["failure"] and _build(Failure, answer["failure"]),
        _path(answer["output"] if "ops" in answer else None, cwd),
        _path((answer.get("python") or {}).get("output"), cwd),
        answer["replay"],
        answer,
    )


def check(
    command: Sequence[Word],
    *,
    target: str | None = None,
    device: str | None = None,
    out: Word | None = None,
    repeats: int | None = None,
    options: Sequence[Word] = (),
    cwd: Word | None = None,
) -> Check:
    """Run a command, and check each kernel that it launches."""
    flags = {"target": target, "device": device, "out": out, "repeats": repeats}
    words = [*_words(options, "options"), "--", *_words(command, "command")]
    code, answer = _run("check", flags, words, cwd)
    findings = [
        _build(Finding, one, **{key: _path(one[key], cwd) for key in ("reproducer", "python")})
        for one in answer["findings"]
    ]
    unchecked = [_build(Unchecked, one) for one in answer["unchecked"]]
    return _build(Check, answer, is_clean=code == 0, findings=findings, unchecked=unchecked)


def triage(
    *paths: Word,
    python: Word | None = None,
    options: Sequence[Word] = (),
    cwd: Word | None = None,
) -> list[Diagnosis]:
    """Diagnose logs and reproducers, and the files in folders."""
    words = [*_words(options, "options"), *map(_file, paths)]
    _, answer = _run("triage", {"python": python}, words, cwd)
    return [_build(Diagnosis, one) for one in answer["inputs"]]
