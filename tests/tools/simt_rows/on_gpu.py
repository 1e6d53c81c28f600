"""Runs the cases of NVIDIA's rows on a real sm_90, in an interpreter with Triton and PyTorch."""

import ctypes
import sys

import torch
from triton._C.libtriton import llvm

from . import nvidia
from .harness import SHARED_BYTES, THREADS

CUDA = ctypes.CDLL("libcuda.so.1")


def run(case):
    triple = "nvptx64-nvidia-cuda"
    text = f'target triple = "{triple}"\n' + case.module()
    ptx = llvm.translate_to_asm(text, triple, "sm_90a", "+ptx87", [], False, False)
    tensors = [torch.frombuffer(bytearray(one), dtype=torch.uint8).cuda() for one in case.buffers()]
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors]
    arguments = (ctypes.c_void_p * len(pointers))(*map(ctypes.addressof, pointers))
    module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
    assert CUDA.cuModuleLoadData(ctypes.byref(module), ptx.encode()) == 0, "it does not assemble"
    assert CUDA.cuModuleGetFunction(ctypes.byref(kernel), module, b"kernel") == 0
    shape = (*case.request.get("grid", [1, 1, 1]), THREADS, 1, 1)
    assert CUDA.cuLaunchKernel(kernel, *shape, SHARED_BYTES, None, arguments, None) == 0
    case.check(tensors[-1].cpu().numpy().tobytes())


def main():
    llvm.init_targets()
    # The functions of libdevice are not linked in.
    cases = [one for one in nvidia.CASES if one.want is not None and "@__nv" not in one.body]
    # The driver's optimizer turns these into an illegal instruction.
    cases = [one for one in cases if "shared.global.L2::cache_hint" not in one.body]
    wrong = 0
    for case in cases:
        try:
            run(case)
        except AssertionError as error:
            wrong += 1
            print(case.names(), error, flush=True)
    print(f"{len(cases) - wrong} of {len(cases)} cases hold")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
