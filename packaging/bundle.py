"""Turns a wheel that was built in a conda environment into a manylinux one.

bundle.py WHEEL OUTPUT_FOLDER ENVIRONMENT...

Each library comes from the first environment that has it.
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

# conda-forge's LLVM needs a newer libstdc++ than manylinux_2_28 promises, so the wheel has its own.
# auditwheel takes a library or a symbol version of the usual name to be the system's, so the copy
# has other names for both. What does come from the system is checked as ever.
STANDARD, PRIVATE = "libstdc++.so.6", "libtristdc++.so.6"
VERSIONS = {b"\0GLIBCXX_": b"\0TRIBCXX_", b"\0CXXABI_": b"\0TRIABI_"}
ON_EVERY_SYSTEM = {"libgcc_s.so.1", "libz.so.1"}


# Boost's libraries list these 16 MB, and use nothing of them.
UNUSED = ("libicu", "libboost_regex")


def run(*command: object, env: "dict[str, str] | None" = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, env=env).stdout


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def use_private_library(binary: Path) -> None:
    """The loader only compares the hashes of versions with each other, so those can stay."""
    contents = binary.read_bytes()
    for standard, private in VERSIONS.items():
        contents = contents.replace(standard, private)
    binary.write_bytes(contents)
    run("patchelf", "--replace-needed", STANDARD, PRIVATE, binary)


def gather(binaries: list[Path], environments: list[Path], staging: Path) -> set[str]:
    """Copies what the binaries need from the environments, and returns the names."""
    names: set[str] = set()
    waiting = list(binaries)
    while waiting:
        binary = waiting.pop()
        for name in run("patchelf", "--print-needed", binary).split():
            sources = [path for one in environments for path in one.glob(f"lib/{name}")]
            if binary.name.startswith("libboost") and name.startswith(UNUSED):
                run("patchelf", "--remove-needed", name, binary)
            elif sources and name not in names | ON_EVERY_SYSTEM:
                names.add(name)
                waiting.append(staging / (PRIVATE if name == STANDARD else name))
                run("strip", "-o", waiting[-1], sources[0])
        use_private_library(binary)
        # The runtime library is preloaded into other people's programs, and needs no path.
        if binary.name != "libtri-reduce-runtime.so":
            run("patchelf", "--set-rpath", "$ORIGIN", binary)
    run("patchelf", "--set-soname", PRIVATE, staging / PRIVATE)
    return names


def copy_licences(libraries: set[str], environments: list[Path], folder: Path) -> None:
    """Those of the bundled libraries, and of what is compiled in."""
    files = {f"lib/{name}" for name in libraries} | {"include/CLI/CLI.hpp", "lib/libexpat.a"}
    for record in [path for one in environments for path in one.glob("conda-meta/*.json")]:
        package = json.loads(record.read_text())
        if files.intersection(package["files"]):
            files -= set(package["files"])
            texts = Path(package["extracted_package_dir"], "info/licenses")
            target = folder / package["name"]
            target.mkdir(parents=True)
            (target / "PACKAGE").write_text(
                f"{package['name']} {package['version']} from conda-forge: {package['license']}\n"
            )
            if texts.is_dir():
                shutil.copytree(texts, target, dirs_exist_ok=True)


def check_bundled(wheel: Path, staging: Path) -> None:
    """auditwheel silently leaves out each library that manylinux expects the system to have."""
    with zipfile.ZipFile(wheel) as archive:
        bundled = {Path(name).name.rpartition("-")[0] for name in archive.namelist()}
    for library in staging.iterdir():
        if library.name.partition(".")[0] not in bundled:
            sys.exit(f"The wheel would need the system's {library.name}. Link it statically.")


def main(wheel: Path, output: Path, environments: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        work, staging = Path(name), Path(name, "libraries")
        staging.mkdir()
        run(sys.executable, "-m", "wheel", "unpack", wheel, "-d", work / "unpacked")
        (tree,) = (work / "unpacked").iterdir()
        binaries = [path for path in tree.rglob("*") if path.is_file() and is_elf(path)]
        libraries = gather(binaries, environments, staging)
        (metadata,) = tree.glob("*.dist-info")
        copy_licences(libraries, environments, metadata / "licenses/bundled")
        run(sys.executable, "-m", "wheel", "pack", tree, "-d", work)
        (packed,) = work.glob("*.whl")
        run(
            *(sys.executable, "-m", "auditwheel", "repair", packed, "-w", work / "repaired"),
            *("--plat", f"manylinux_2_28_{platform.machine()}", "--only-plat"),
            env={**os.environ, "LD_LIBRARY_PATH": str(staging)},
        )
        (repaired,) = (work / "repaired").iterdir()
        check_bundled(repaired, staging)
        output.mkdir(exist_ok=True)
        shutil.copy(repaired, output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]])
