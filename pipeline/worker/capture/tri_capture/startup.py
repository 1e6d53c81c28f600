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


def _run_prelude(_triton: object) -> None:
    # It is named as one of ours, so that it is not taken for the program's own code.
    with open(journal.PRELUDE, encoding="utf-8") as file:
        exec(file.read(), {"__name__": f"{__package__}.prelude"})


def install() -> None:
    after_import("triton.compiler.compiler", _record_compilations)
    if journal.PRELUDE:
        after_import("triton", _run_prelude)
    endings.install()
    if journal.TARGET:
        from . import standin

        standin.install(journal.TARGET)
