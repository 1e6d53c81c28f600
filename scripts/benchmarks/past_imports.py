"""Run a script, and write the seconds that it takes once PyTorch and Triton are imported.

The arguments are the file to write, the script, and the script's own arguments.
"""

import importlib
import runpy
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    for module in ("torch", "triton"):
        importlib.import_module(module)
    result, sys.argv = Path(sys.argv[1]), sys.argv[2:]
    start = time.monotonic()
    runpy.run_path(sys.argv[0], run_name="__main__")
    result.write_text(str(time.monotonic() - start))
