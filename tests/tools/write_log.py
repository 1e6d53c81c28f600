"""Runs the passes of a reproducer as Triton's stages do, so that Triton itself writes the log.

python write_log.py WORKER_FOLDER REPRODUCER

The worker's modules only find the binding of each pass. Its runtime library is not preloaded, so
it leaves Triton's handling of signals alone. Exit code 3 says that this release does
not take the reproducer.
"""

import ctypes
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, sys.argv[1])
ctypes.CDLL(f"{sys.argv[1]}/libtri-reduce-runtime.so", ctypes.RTLD_GLOBAL)

from tri_library import Library  # noqa: E402
from tri_passes import PassTable, PipelineError  # noqa: E402

ir, block = Path(sys.argv[2]).read_text().rsplit("{-#", 1)
pipeline = re.search(r'pipeline: "(.*)"', block)[1]
library = Library()
context = library.context(threads=True)
manager = library.ir.pass_manager(context)
manager.enable_debug()
arch = re.search(r"(?:hip|cuda):(\w+)|$", ir + pipeline)[1] or ""
with tempfile.NamedTemporaryFile("w", suffix=".ttir") as file:
    file.write(ir)
    file.flush()
    try:
        table = PassTable(library, context)
        for name, options in re.findall(r"([\w-]+)(?:\{([^}]*)\})?(?=[,)]|$)", pipeline):
            table.add(manager, name, dict(re.findall(r"([\w-]+)=(\S*)", options)), arch)
        module = library.parse(file.name, context)
    except (PipelineError, RuntimeError):
        sys.exit(3)
library.run(manager, module)
