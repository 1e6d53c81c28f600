"""Run by Triton's Python, prints the name of each op of the dialects that kernels are made of."""

import mmap
import os
import re
import tempfile

from triton._C import libtriton

DIALECTS = ["tt", "ttg", "ttng", "amdg", "nvws", "tti", "gluon", "arith", "math", "scf", "cf"]


def candidates():
    """Returns each string in the library that could be the name of an op."""
    name = re.compile(rf"\b(?:{'|'.join(DIALECTS)})\.[a-z_0-9.]*[a-z0-9](?=\0)".encode())
    with open(libtriton.__file__, "rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    # The strings lie together, and the library is too large to search all of it.
    middle = data.find(b"tt.make_range\0")
    return sorted(
        {one.decode() for one in name.findall(data, max(middle - 2**25, 0), middle + 2**25)}
    )


def main():
    context = libtriton.ir.context()
    for part in (libtriton.ir, libtriton.nvidia, libtriton.amd):
        part.load_dialects(context)
    with tempfile.NamedTemporaryFile("w") as source, tempfile.TemporaryFile("w+") as errors:
        os.dup2(errors.fileno(), 2)
        for name in candidates():
            for file in (source, errors):
                file.seek(0)
                file.truncate()
            # No op takes this text, but only one that is not registered is called unknown.
            print(name, "?", file=source, flush=True)
            try:
                libtriton.ir.parse_mlir_module(source.name, context)
            except RuntimeError:
                errors.seek(0)
                if not re.search(r"is unknown|not found for custom op", errors.read()):
                    print(name)


if __name__ == "__main__":
    main()
