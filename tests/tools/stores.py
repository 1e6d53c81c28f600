"""What the tests of stores share."""

import json
import shutil

from driver import CASES

UPSTREAM = ["attention-layer", "histogram-equalizer", "quantized-gemm", "radix-sort"]
HOSTILE = (
    "</pre><script>document.title='owned'</script><img src=x> ]]> & \"q\" | ``` [a](b) \x1b[31m\x01"
)


def add(tool, folder, name, kind="mlir", copies=1):
    (tool.folder / folder).mkdir(exist_ok=True)
    for copy in range(copies):
        shutil.copy(CASES / name / f"crash.{kind}", tool.folder / folder / f"{name}-{copy}.{kind}")


def buckets(tool, store="store"):
    """The store's buckets, by their pass or else their stage. It has to open whole."""
    done = tool("status", "--store", store, "--json")
    assert done.stderr == ""
    found = json.loads(done.stdout)["buckets"]
    for bucket in found:
        for key in ("reproducer", "report"):
            assert bucket[key] is None or (tool.folder / store / bucket[key]).stat().st_size > 0
    named = {bucket["pass"] or bucket["stage"]: bucket for bucket in found}
    assert len(named) == len(found)
    return named


def counts(tool, store):
    return {one["id"]: one["count"] for one in tool.json("status", "--store", store)["buckets"]}
