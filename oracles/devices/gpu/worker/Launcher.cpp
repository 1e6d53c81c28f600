/// `tri-reduce-launch cuda|hip` launches the kernel in the `Packet` on stdin,
/// or with none describes the GPU. It is a process of its own, because a fault
/// destroys the GPU context.

#include "oracles/devices/gpu/worker/Driver.h"
#include "oracles/devices/gpu/worker/Messages.h"
#include "pipeline/Numbers.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <dlfcn.h>
#include <unistd.h>

namespace trireduce::worker {

Library::Library(const std::vector<std::string> &names) {
  for (size_t i = 0; i < names.size() && !handle; ++i) {
    handle = dlopen(names[i].c_str(), RTLD_NOW | RTLD_LOCAL);
    reason = handle ? "" : i == 0 ? dlerror() : reason;
  }
}

void *Library::find(const char *name) const {
  void *function = dlsym(handle, name);
  if (!function) {
    llvm::errs() << "its library lacks " << name << "\n";
    _exit(1);
  }
  return function;
}

namespace {

using Reply = Packet<GpuReply>;

Reply fault(const std::string &kind, const std::string &detail = "") {
  return {{.fault = kind, .detail = detail}};
}

Reply tooMuch(const std::string &what, int64_t wanted, int64_t limit) {
  return fault(
      "launch needs too much " + what,
      llvm::formatv("it needs {0}, and the GPU has {1}", wanted, limit));
}

Reply launch(Driver &driver, const Driver::Properties &gpu,
             const Packet<GpuRequest> &request) {
  const KernelBinary &kernel = request.header.kernel;
  int64_t shared = kernel.sharedBytes, threads = kernel.warps * kernel.warpSize;
  if (shared > gpu.sharedBytes)
    return tooMuch("shared memory", shared, gpu.sharedBytes);
  if (threads > gpu.threads)
    return tooMuch("of a block's threads", threads, gpu.threads);
  if (std::string error =
          driver.load(request.blobs[0], kernel.name, static_cast<int>(shared));
      !error.empty())
    return fault("load error: " + error);

  std::array<unsigned, 3> grid = {};
  llvm::copy(request.header.grid, grid.begin());
  std::vector<std::string> kinds = request.header.argumentKinds,
                           blobs(request.blobs.begin() + 1,
                                 request.blobs.end());
  size_t own = kinds.size();
  // Releases take none, one or both of these after the kernel's own arguments.
  // The driver reads only as many as the kernel has.
  for (int64_t scratch :
       {kernel.globalScratchBytes, kernel.profileScratchBytes}) {
    size_t size = scratch * grid[0] * grid[1] * grid[2];
    kinds.emplace_back(size > 0 ? "buffer" : "scalar");
    blobs.emplace_back(std::max(size, sizeof(uint64_t)), 0);
  }
  std::vector<uint64_t> values(kinds.size());
  std::vector<void *> arguments;
  for (auto [index, value] : llvm::enumerate(values)) {
    arguments.push_back(&value);
    if (kinds[index] != "buffer")
      value = patternAt(blobs[index], sizeof value, 0);
    else if (std::string error = driver.upload(blobs[index], value);
             !error.empty())
      return fault("launch needs too much memory", error);
    if (kinds[index] == "address" && value != 0 && !driver.canAccess(value))
      return fault("bad pointer argument",
                   llvm::formatv("the GPU cannot access argument {0}", index));
  }

  if (std::string error = driver.launch(grid, threads, static_cast<int>(shared),
                                        arguments.data());
      !error.empty())
    return fault("launch refused: " + error,
                 "check the grid, and the registers and threads of a block");
  if (std::string error = driver.wait(); !error.empty())
    return fault("device fault: " + error);
  blobs.resize(own);
  for (auto [index, blob] : llvm::enumerate(blobs))
    if (kinds[index] != "buffer")
      blob.clear();
    else if (std::string error = driver.download(values[index], blob);
             !error.empty())
      return fault("device fault: " + error);
  return {{}, std::move(blobs)};
}

Reply answer(Driver &driver, const Packet<GpuRequest> &request) {
  Driver::Properties gpu;
  if (std::string lacking = driver.open(gpu); !lacking.empty())
    return {{.missing = lacking}};
  if (request.blobs.empty())
    return {{.name = gpu.name, .target = gpu.target}};
  return launch(driver, gpu, request);
}

} // namespace
} // namespace trireduce::worker

int main(int argc, char **argv) {
  using namespace trireduce;
  auto input = llvm::MemoryBuffer::getSTDIN();
  if (argc != 2 || !input)
    return 2;
  auto request = Packet<GpuRequest>::decode((*input)->getBuffer());
  if (!request) {
    llvm::errs() << llvm::toString(request.takeError()) << "\n";
    return 2;
  }
  // What the kernel prints must not get into the reply.
  llvm::raw_fd_ostream replies(dup(STDOUT_FILENO), /*shouldClose=*/true);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::unique_ptr<worker::Driver> driver = llvm::StringRef(argv[1]) == "hip"
                                               ? worker::hipDriver()
                                               : worker::cudaDriver();
  replies << worker::answer(*driver, *request).encode();
  replies.flush();
  fflush(stdout);
  // A driver's own clean-up is slow, and after a fault it may hang.
  _exit(0);
}
