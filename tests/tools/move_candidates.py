"""Prints the candidates that moves make of kernels, with the types of the real front end.

It runs in Triton's interpreter. Stdin has a list of [move, script], and argv the workers' folder.
"""

import json
import os
import sys
import tempfile

sys.path[:0] = [sys.argv[1], sys.argv[1] + "/editor"]
import tri_editor  # noqa: E402
import tri_kernel_worker  # noqa: E402

TRACE = {"exact": False, "print": "trace", "stage": "frontend", "pass": ""}


def trace(worker, script):
    with tempfile.TemporaryFile("w+") as file:
        stdout = os.dup(1)
        os.dup2(file.fileno(), 1)
        worker.run(script, TRACE)
        os.dup2(stdout, 1)
        file.seek(0)
        return file.read()


def candidates(worker, move, script):
    before = tri_editor.answer({"op": "configure", **UNCHANGED}, script)
    given = before["script"] + "\0" + trace(worker, before["script"])
    counts = tri_editor.answer({"op": "count", "move": move}, given)
    chunks = [[number] for number in range(counts["batched"] + counts["alone"])]
    for chunk in [list(range(counts["batched"])), *chunks]:
        after = tri_editor.answer({"op": "apply", "move": move, "edits": chunk}, given)
        if chunk and after["size"] < before["size"]:
            yield after["script"]


UNCHANGED = {"target": "", "options": [], "environment": {}}
requests = json.load(sys.stdin)
worker = tri_kernel_worker.Worker()
print(json.dumps([list(candidates(worker, *request)) for request in requests]))
