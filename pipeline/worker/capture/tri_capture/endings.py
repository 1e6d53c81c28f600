"""Records the exceptions that end a process or a test, to tell them from those that are caught."""

from __future__ import annotations

import atexit
import os
import sys

from . import causes, journal
from .imports import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_TEXT = 100_000
announced_test = ""
"""The pytest plugin sets this, since a test may clear the environment."""


def current_test() -> str:
    """Return the name of the test that is running, under pytest or unittest."""
    if announced_test:
        return announced_test
    if test := os.environ.get("PYTEST_CURRENT_TEST"):
        return test.rpartition(" (")[0]
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "_callTestMethod":
        frame = frame.f_back
    return str(frame.f_locals["self"].id()) if frame else ""


def describe_failure(error: BaseException) -> dict[str, Any]:
    """Return the keys by which a failed compilation is matched with an ending."""
    import time

    cause = causes.describe(causes.innermost(error))
    return {"cause": cause, "raised": str(error)[:_MOST_TEXT] or cause, "time": time.time_ns()}


def record(error: BaseException, test: str, *, is_thread: bool = False) -> None:
    """Record that `error` has ended `test`, or with no test the process or a thread."""
    import json
    import time

    # Inductor hands on only the text of what a subprocess has raised, so text is what is matched.
    texts: list[str] = []
    link: BaseException | None = error
    while link is not None and len(texts) < 20:
        try:
            texts.append(str(link)[: 2 * _MOST_TEXT])
        except Exception:  # noqa: BLE001
            break
        link = causes.cause_of(link)
    summary = type(error).__name__ + "".join(f": {text.strip()}" for text in texts[:1] if text)
    ending = {
        "summary": summary.partition("\n")[0],
        "text": "\n".join([summary, *texts]),
        "test": test,
        "is_thread": is_thread,
    }
    journal.append("endings", json.dumps({**ending, "time": time.time_ns()}))


def _at_exit() -> None:
    # The interpreter sets this when an exception reaches the top. Pytest does so for a test.
    error = getattr(sys, "last_value", None)
    if error is not None and not _PytestPlugin.has_run:
        record(error, "")


class _PytestPlugin:
    has_run = False

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        record(call.excinfo.value, node.nodeid)


def _watch_pytest(module: Any) -> None:
    get_config = module.get_config

    def get_watched_config(*arguments: Any, **more: Any) -> Any:
        config = get_config(*arguments, **more)
        _PytestPlugin.has_run = True
        config.pluginmanager.register(_PytestPlugin())
        return config

    module.get_config = get_watched_config


def _watch_unittest(module: Any) -> None:
    add_error, add_subtest = module.TestResult.addError, module.TestResult.addSubTest

    # Callers may give these parameters by name.
    def add_watched_error(self: Any, test: Any, err: Any) -> None:
        add_error(self, test, err)
        record(err[1], test.id())

    def add_watched_subtest(self: Any, test: Any, subtest: Any, err: Any) -> None:
        add_subtest(self, test, subtest, err)
        if err is not None:
            record(err[1], test.id())

    module.TestResult.addError, module.TestResult.addSubTest = (
        add_watched_error,
        add_watched_subtest,
    )


def _watch_threads(module: Any) -> None:
    report = module.excepthook

    def report_watched(arguments: Any) -> None:
        if isinstance(arguments.exc_value, Exception):
            record(arguments.exc_value, "", is_thread=True)
        report(arguments)

    module.excepthook = report_watched


def _watch_children(module: Any) -> None:
    """A child of multiprocessing prints its exception itself, and never gets to `_at_exit`."""
    start = module.BaseProcess._bootstrap

    def start_watched(process: Any, *arguments: Any, **more: Any) -> Any:
        run = process.run

        def run_watched() -> None:
            try:
                run()
            except Exception as error:
                record(error, "")
                raise

        process.run = run_watched
        return start(process, *arguments, **more)

    module.BaseProcess._bootstrap = start_watched


def install() -> None:
    atexit.register(_at_exit)
    after_import("threading", _watch_threads)
    after_import("multiprocessing.process", _watch_children)
    after_import("_pytest.config", _watch_pytest)
    after_import("unittest.result", _watch_unittest)
