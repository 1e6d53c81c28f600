"""`pytest --tri-reduce` checks each launch, and attaches what is found to its test."""

from __future__ import annotations

import importlib
import os
from collections.abc import Generator
from typing import Any

import pytest

# This is the exit code of `tri-reduce check` when it cannot vouch for every launch.
_NOT_CHECKED = 3
_PASSED_ON = {
    "target": ("hip:gfx942", "stand in for this GPU, so that none is needed"),
    "device": ("simt", "also run each launch's lowered code, thread by thread"),
    "out": ("DIR", "the folder for reproducers (default: tri-reduce-findings)"),
    "repeats": ("N", "check only this many launches of a kernel with the same grid and integers"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tri-reduce")
    group.addoption(
        "--tri-reduce",
        action="store_true",
        help="check each launch of a Triton kernel, and fail the tests in which a bug is found",
    )
    for name, (value, purpose) in _PASSED_ON.items():
        group.addoption(f"--tri-reduce-{name}", metavar=value, help=purpose)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """This comes before any conftest.py can import Triton or PyTorch."""
    asked = vars(early_config.known_args_namespace)
    options = [f"--{n}={v}" for n in _PASSED_ON if (v := asked[f"tri_reduce_{n}"]) is not None]
    # A worker of xdist is being checked already.
    if not (asked["tri_reduce"] or options) or os.environ.get("TRI_REDUCE_CHECK"):
        return
    if os.environ.get("TRI_REDUCE_CAPTURE"):
        raise pytest.UsageError("--tri-reduce cannot run within `tri-reduce -- pytest`")
    from .session import Session, StartError

    try:
        summary = _Summary(Session(options))
    except (StartError, OSError) as error:
        raise pytest.UsageError(f"tri-reduce: {error}") from None
    early_config.pluginmanager.register(summary)
    early_config.add_cleanup(summary.finish)


def pytest_configure(config: pytest.Config) -> None:
    names = ["tri_reduce", *(f"tri_reduce_{name}" for name in _PASSED_ON)]
    if any(map(config.getoption, names)) and os.environ.get("TRI_REDUCE_CHECK"):
        config.pluginmanager.register(_Reporter())


class _Reporter:
    """Runs in each process that runs tests."""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        endings = vars(importlib.import_module("tri_capture.endings"))
        endings["announced_test"] = item.nodeid
        yield
        endings["announced_test"] = ""

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if call.when != "call" and not report.failed:
            return
        if report.failed and call.excinfo:
            importlib.import_module("tri_capture.endings").record(call.excinfo.value, item.nodeid)
        channel = importlib.import_module("tri_capture.launches.channel")
        try:
            answer = channel.request({"op": "report", "test": item.nodeid, "failed": report.failed})
        except OSError as error:
            answer = {"findings": [], "unchecked": [f"all kernels: tri-reduce has gone ({error})"]}
        for line in answer["unchecked"]:
            report.sections.append(("tri-reduce did not check", line))
        if answer["findings"]:
            self._attach(item, report, answer["findings"])

    def _attach(self, item: pytest.Item, report: Any, findings: list[dict[str, Any]]) -> None:
        text = "\n".join(one["text"] for one in findings).rstrip()
        if report.passed:
            # It has passed on the reference's results, or never looked at the wrong ones.
            report.outcome, report.longrepr = "failed", f"tri-reduce found a bug\n\n{text}"
        elif hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("tri-reduce", text)
        else:
            report.sections.append(("tri-reduce", text))
        for one in findings:
            paths = filter(None, (one["finding"][key] for key in ("reproducer", "python")))
            item.user_properties += [("tri_reduce_reproducer", path) for path in paths]


class _Summary:
    """Runs in the process that has started tri-reduce."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self._answer: dict[str, Any] = {}
        self._warnings: list[str] = []

    def finish(self, status: int = 0) -> None:
        if not self._answer:
            self._answer, self._warnings = self._session.finish(status)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self.finish(int(session.exitstatus))
        answer = self._answer
        if session.exitstatus or session.config.option.collectonly:
            return
        # A bug may be met outside any test, as a module is imported.
        if answer.get("findings"):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif "error" in answer or answer["unchecked"] or answer["launches"] == answer["refused"]:
            session.exitstatus = _NOT_CHECKED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("tri-reduce")
        for line in [*self._warnings, *self._describe()]:
            terminalreporter.line(line)

    def _describe(self) -> list[str]:
        answer = self._answer
        if "error" in answer:
            return [f"nothing is known of the launches: {answer['error']}"]
        lines = [
            f"the {one['blame']}'s bug in {one['kernel']}: {one['kind']}: {one['message']}"
            + "".join(f", {one[key]}" for key in ("pass", "location", "python") if one[key])
            for one in answer["findings"]
        ]
        lines += [f"not checked: {one['kernel']}: {one['reason']}" for one in answer["unchecked"]]
        unchecked = answer["repeats"] + sum(one["launches"] for one in answer["unchecked"])
        counts = f"launches: {answer['launches']}, not checked: {unchecked}"
        if not answer["launches"]:
            lines.append("nothing was checked, since no kernel was launched")
        return [*lines, f"{counts}, findings: {len(answer['findings'])}"]
