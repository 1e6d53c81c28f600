/// The table of suggestions for what to check next, for each kind of problem.

#include "oracles/diagnosis/Diagnosis.h"
#include "support/Regex.h"

namespace trireduce {
namespace {

struct Advice {
  /// The pattern is matched against "<stage>/<rule>: <cause>", such as
  /// "launch/resources: ...". If the target is known, " on <target>" follows.
  Regex when;
  StringRef text;
  /// It says all that there is to say, so no later row is shown.
  bool isLast = false;
  /// The row is left out if this matches too.
  Regex unless = "^$";
};

// Every row that matches is shown, in this order.
// clang-format off
const Advice table[] = {
  {"should be defined in a Python file|could not get source code", "The kernel has no source that Triton can read, as under exec or `python -c`. Put it in a file.", true},
  {"num_warps must be a power of 2", "Check num_warps at the launch and in each config of the autotuner.", true},

  {"/test: .*Timeout", "The test outlasted its limit. `tri-reduce -- pytest` stops a compilation that hangs, and names its pass.", true},
  {"/test: .*crashed while running", "The reason went to the worker's stderr. `tri-reduce -- pytest` captures a compilation that aborts.", true},
  {"/test: ", "The report does not say why the test failed. Run it again with tracebacks, or as `tri-reduce check -- pytest`.", true},

  {"^environment/.*(triton[\\w.]*' has no attribute|No module named 'triton\\.|from 'triton)", "The program was written for another release of Triton. Install the one that it, or its torch, asks for.", true},
  {"^environment/headers.*Python\\.h", "Install Python's development headers (python3-dev or python3-devel): Triton compiles a small C module at run time."},
  {"^environment/(headers|compiler)", "Check that a C compiler is on PATH or in CC, and that it finds the headers that the message names."},
  {"^environment/(host-link|library)", "Check that the GPU driver's library is installed and on the linker's path. TRITON_LIBCUDA_PATH and TRITON_LIBHIP_PATH name it."},
  {"^environment/drivers", "Check that exactly one GPU driver is visible, and that torch was built for it."},
  {"^environment/driver:", "Check that the driver is as new as the bundled ptxas, and delete ~/.triton/cache if another GPU wrote it."},
  {"^environment/tool", "Check that the install is whole. TRITON_PTXAS_PATH names another ptxas."},
  {"^environment/no-triton", "Install the Triton that this torch was built for."},
  {"^environment/cache", "Set TRITON_CACHE_DIR to a local disk with free space, one folder for each job."},
  {"^environment/.*sycl", "Check that oneAPI is set up: icpx on PATH, ONEAPI_ROOT, or the intel-sycl-rt package."},
  {"^environment/other", "No frame of this traceback is in Triton's compiler or launcher, so look at the program and its packages first."},
  {"^environment/", "Note triton.__version__, triton.__file__, the torch version and the driver, and check whether a vector-add kernel works."},

  {"^frontend/.*fp8e4nv (data type is )?not supported.* on cuda:(89|9\\d|1\\d\\d)$", "This GPU has fp8e4nv, so the kernel was compiled for another. Check which device is current, and any target that the program sets.", true},
  {"^frontend/.*fp8e4nv (data type is )?not supported.* on hip:\\w+$", "Use one of the fp8 types that the message lists. On gfx942 that is fp8e4b8, which torch calls float8_e4m3fnuz.", true},
  {"^frontend/.*fp8e4nv (data type is )?not supported", "Check the GPU's compute capability: fp8e4nv needs sm_89 or later."},
  {"^frontend/.*'(constexpr|NoneType)' object has no attribute", "Check whether None is passed where the kernel loads from or stores to a pointer."},
  {"^frontend/verifier", "The kernel's IR is invalid as the front end wrote it, so no pass has run. Check the types and the layouts that the message names."},
  {"^frontend/exception", "Check the values of the constexpr arguments at the launch. The line and column count from the kernel's def, not from the top of the file."},
  {"^frontend/", "`tri-reduce -- python script.py` names the line, the value at fault and how it got there, and writes a small script."},

  {"^pass/compile-hang", "Run it as `tri-reduce -- python script.py`, which stops a compilation that hangs, and names its pass.", true},
  {"^pass/.*computeCapability not supported", "This Triton is older than the GPU. Install a newer one."},
  {"^pass/", "Reduce the reproducer with `tri-reduce LOG`, or capture one with `tri-reduce -- python script.py`."},
  {"^pass/", "Find a workaround, and the release that fixes it, with `tri-reduce explain LOG --releases all`."},

  {"^codegen/old-ptxas", "The bundled ptxas is older than the GPU. Set TRITON_PTXAS_PATH to that of a newer CUDA toolkit."},
  {"^codegen/.*(Cannot select|requires \\.target|could not find LLVM intrinsic)", "Check whether the GPU's architecture has the instruction or the type that the message names."},
  {"^codegen/lld-silent", "The reason is in an `ld.lld: error:` line that went to stderr earlier. Get the whole log."},
  {"^codegen/lld:.*(permission|write output)", "Check that the temporary folder is writable, and that no virus scanner holds its files."},
  {"^codegen/intel-build", "Try smaller tiles, since IGC can overflow its scratch space silently, and note the GPU driver's version."},
  {"^codegen/", "Such a log holds no IR. Capture and reduce it with `tri-reduce -- python script.py`."},

  {"^launch/resources: .*(resource: threads|too many resources)", "Lower num_warps. A block has at most 1,024 threads, which is 32 warps of 32 or 16 of 64, and fewer if each needs many registers."},
  {"^launch/resources: .*resource: tensor memory", "Lower the block sizes of the dot's result, which has to fit in 512 columns of tensor memory."},
  {"^launch/resources: .*resource: (shared memory|\\w+,? Required)", "Lower the block sizes or num_stages: the tiles were probably tuned for a larger GPU. Note this GPU's model.", false, "resource: threads"},
  {"^launch/resources", "`tri-reduce explain -- python script.py` names the nearest config that fits."},
  {"^launch/pointer-argument", "Print each tensor's device, and torch.cuda.current_device(). A tensor on another GPU gives this message too; launch within `with torch.cuda.device(x.device):`."},
  {"^launch/pointer-argument", "Check where the Triton wheel came from, and that it is the one for this torch and this operating system."},
  {"^launch/allocator", "Call triton.set_allocator before the launch."},
  {"^launch/device-memory", "Check what else holds the GPU's memory, and the sizes of the buffers."},
  {"^launch/(launch|exception)", "Check the grid, whose y and z are limited to 65535, and the number and the types of the arguments."},

  {"^launch/", "Note the versions of Triton, torch and the driver, and check whether another kernel launches."},

  {"^device/device-hang", "Check the bounds of each loop, and what a spin lock or a barrier waits for. `tri-reduce check -- python script.py` runs each launch on the CPU.", true},
  {"^device/device-fault: (Race reported|Barrier error)", "Triton places the barriers itself, so unless the kernel is Gluon this is likely its bug. `tri-reduce check --device simt -- python script.py` names the op.", true},
  {"^device/device-fault: (Invalid|Uninitialized) __", "Check the mask and the offsets at the sanitizer's line, and whether an offset can pass 2^31. `tri-reduce check -- python script.py` names the argument and the element.", true},
  {"^device/(hsa|amd-fault)", "Note the ROCm version, and try the one that this Triton was built for: an old ROCm causes such faults."},
  {"^device/(hsa|amd-fault)", "Run with AMD_SERIALIZE_KERNEL=3 to find the kernel, and with AMDGCN_USE_BUFFER_OPS=0. Check whether NVIDIA or the previous release passes: this can be the compiler's bug."},
  {"^device/device-assert", "Check the values of the index tensor against the bound in the message."},
  {"^device/device-.*(HIP| on hip:)", "Run with AMD_SERIALIZE_KERNEL=3: faults are reported late, so the kernel in the traceback may be innocent."},
  {"^device/device-", "Run with CUDA_LAUNCH_BLOCKING=1, or under compute-sanitizer: faults are reported late, so the kernel in the traceback may be innocent.", false, "HIP| on hip:"},
  {"^device/(hsa|amd-fault|device-fault)", "Check the masks, and whether an offset can pass 2^31; if so, compute it in int64."},

  {"^(device|wrong-result)/run", "Reduce it with the same --oracle."},
  {"^wrong-result/", "Check the size of the error. A small one may be TF32: try input_precision=\"ieee\"."},
  {"^wrong-result/", "Compare with TRITON_INTERPRET=1, with other num_warps and num_stages, and with the previous release."},
};
// clang-format on

} // namespace

std::vector<std::string> Problem::advice() const {
  std::string subject = nameOf(stage).str() + "/" + rule.str() + ": " +
                        replaceAll(cause, "\n", " ") +
                        (target.empty() ? "" : " on " + target);
  std::vector<std::string> texts;
  for (const Advice &row : table)
    if (row.when.matches(subject) && !row.unless.matches(subject)) {
      texts.push_back(row.text.str());
      if (row.isLast)
        break;
    }
  return texts;
}

} // namespace trireduce
