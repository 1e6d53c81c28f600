"""Prints the HIP runtime that came with this interpreter's Triton or PyTorch, if there is one."""

import importlib.util
import os
import site


def main() -> None:
    triton = importlib.util.find_spec("triton")
    roots = (triton and triton.submodule_search_locations) or []
    packages = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    # This is the order of Triton's own driver.
    folders = [os.path.join(root, "backends/amd/lib") for root in roots]
    folders += [os.path.join(one, "torch/lib") for one in packages + site.getsitepackages()]
    paths = (os.path.join(folder, "libamdhip64.so") for folder in folders)
    print(next(filter(os.path.exists, paths), ""))


if __name__ == "__main__":
    main()
