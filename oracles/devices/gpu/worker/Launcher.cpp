/// `tri-reduce-launch cuda|hip LIBRARY` launches the kernel in the `Packet` on
/// stdin, or with none describes the GPU. It is a process of its own, because a
/// fault destroys the GPU context.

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

/// The buffers of a launch, on the GPU.
class DeviceBuffers {
public:
  DeviceBuffers(Driver &driver, const Packet<GpuRequest> &request)
      : driver(driver), about(request.header.buffers),
        bytes(request.blobs.begin() + 1, request.blobs.end()),
        addresses(about.size()) {}

  /// These two return the name of an error, if there is one.
  std::string upload() {
    return forEach(
        [&](size_t index) {
          return driver.allocate(bytes[index].size(), addresses[index]);
        },
        [&](size_t index) {
          relocateTable(index, /*toDevice=*/true);
          return driver.upload(bytes[index], addresses[index]);
        });
  }

  std::string download() {
    return forEach([&](size_t index) {
      std::string error = driver.download(addresses[index], bytes[index]);
      relocateTable(index, /*toDevice=*/false);
      return error;
    });
  }

  uint64_t valueOf(const GpuArgument &argument) const {
    return argument.buffer ? addresses[*argument.buffer] + argument.bits
                           : relocated(argument.bits, /*toDevice=*/true);
  }

  std::vector<std::string> takeBytes() { return std::move(bytes); }

private:
  /// Takes each step for all buffers, until one fails.
  std::string forEach(const auto &...steps) {
    std::string error;
    auto take = [&](const auto &step) {
      for (size_t index = 0; index < about.size() && error.empty(); ++index)
        if (about[index].exists)
          error = step(index);
    };
    (take(steps), ...);
    return error;
  }

  /// Translates between the addresses of the launch and those of the GPU.
  uint64_t relocated(uint64_t word, bool toDevice) const {
    for (auto [buffer, onDevice, contents] : llvm::zip(about, addresses, bytes))
      if (buffer.address &&
          word - (toDevice ? *buffer.address : onDevice) < contents.size())
        return word + (toDevice ? onDevice - *buffer.address
                                : *buffer.address - onDevice);
    return word;
  }

  void relocateTable(size_t index, bool toDevice) {
    std::string &table = bytes[index];
    for (size_t at = 0;
         about[index].mayBeTable && at < table.size() / sizeof(uint64_t);
         ++at) {
      uint64_t word = relocated(patternAt(table, sizeof word, at), toDevice);
      std::memcpy(&table[at * sizeof word], &word, sizeof word);
    }
  }

  Driver &driver;
  const std::vector<GpuBuffer> &about;
  std::vector<std::string> bytes;
  std::vector<uint64_t> addresses;
};

Reply launch(Driver &driver, const Driver::Properties &gpu,
             const Packet<GpuRequest> &request) {
  const KernelBinary &kernel = request.header.kernel;
  int64_t shared = kernel.sharedBytes, threads = kernel.warps * kernel.warpSize;
  if (shared > gpu.sharedBytes)
    return tooMuch("shared memory", shared, gpu.sharedBytes);
  if (threads > gpu.threads)
    return tooMuch("of a block's threads", threads, gpu.threads);
  if (constexpr int64_t columns = 512; kernel.tensorMemoryColumns > columns)
    return tooMuch("tensor memory", kernel.tensorMemoryColumns, columns);
  if (std::string error =
          driver.load(request.blobs[0], kernel.name, static_cast<int>(shared));
      !error.empty())
    return fault("load error: " + error);

  std::array<unsigned, 3> grid = {};
  llvm::copy(request.header.grid, grid.begin());
  DeviceBuffers buffers(driver, request);
  if (std::string error = buffers.upload(); !error.empty())
    return fault("launch needs too much memory", error);
  std::vector<uint64_t> values;
  for (auto [index, argument] : llvm::enumerate(request.header.arguments)) {
    uint64_t value = values.emplace_back(buffers.valueOf(argument));
    if (argument.isPointer && !argument.buffer && value != 0 &&
        !driver.canAccess(value))
      return fault("bad pointer argument",
                   llvm::formatv("the GPU cannot access argument {0}", index));
  }
  // Releases take none, one or both of these after the kernel's own arguments.
  // The driver reads only as many as the kernel has.
  for (int64_t scratch :
       {kernel.globalScratchBytes, kernel.profileScratchBytes}) {
    size_t size = scratch * grid[0] * grid[1] * grid[2];
    uint64_t &address = values.emplace_back();
    if (std::string error = size > 0 ? driver.allocate(size, address) : "";
        !error.empty())
      return fault("launch needs too much memory", error);
  }
  std::vector<void *> arguments(values.size());
  for (auto [argument, value] : llvm::zip(arguments, values))
    argument = &value;

  if (std::string error = driver.launch(grid, threads, static_cast<int>(shared),
                                        kernel.isCooperative, arguments.data());
      !error.empty())
    return fault("launch refused: " + error,
                 "check the grid, and the registers and threads of a block");
  std::string error = driver.wait();
  if (error.empty())
    error = buffers.download();
  if (!error.empty())
    return fault("device fault: " + error);
  return {{}, buffers.takeBytes()};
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
  if (argc != 3 || !input)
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
                                               ? worker::hipDriver(argv[2])
                                               : worker::cudaDriver();
  replies << worker::answer(*driver, *request).encode();
  replies.flush();
  fflush(stdout);
  // A driver's own clean-up is slow, and after a fault it may hang.
  _exit(0);
}
