"""Installs the hooks. Every process pays for this, so the rest is imported only when it is needed."""

from __future__ import annotations

from . import endings, journal
from .imports import after_import


def _record_compilations(compiler: object) -> None:
    try:
        from . import hooks, recorder

        hooks.instrument(compiler, recorder.Recorder())
        if journal.IS_CHECKING:
            from .launches import interception

            interception.install(compiler)
    except Exception as error:  # noqa: BLE001
        # The program has to run all the same, on a Python or a Triton that we do not know.
        journal.warn(f"this Python's compilations cannot be recorded: {error!r}")


def install() -> None:
    after_import("triton.compiler.compiler", _record_compilations)
    endings.install()
    if journal.TARGET:
        from . import standin

        standin.install(journal.TARGET)
