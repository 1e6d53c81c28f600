"""Finds the program tri-reduce."""

import os
import sys

# With this set, this environment's Triton counts as beside the program, also when it is not active.
ENVIRONMENT = {"TRI_REDUCE_LAUNCHER_PYTHON": sys.executable}
PACKAGED = os.path.join(os.path.dirname(__file__), "bin", "tri-reduce")


def path() -> str:
    """Return the wheel's own copy. In a source tree there is none, so that on PATH is taken."""
    return PACKAGED if os.path.exists(PACKAGED) else "tri-reduce"
