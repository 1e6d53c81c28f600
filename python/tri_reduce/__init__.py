"""Runs the program tri-reduce from Python. The package also holds it, and its CMake package."""

# The command and the pytest plugin import this package too, and need none of `api`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import (
        Check,
        Diagnosis,
        Error,
        Failure,
        Finding,
        Reduction,
        Unchecked,
        check,
        reduce,
        triage,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import api

        return getattr(api, name)


__all__ = [
    "Check",
    "Diagnosis",
    "Error",
    "Failure",
    "Finding",
    "Reduction",
    "Unchecked",
    "check",
    "reduce",
    "triage",
]
