/// Implements `Driver` with the CUDA driver API. Its ABI is stable, so the few
/// parts that a launch needs are declared here, and the build needs no CUDA
/// toolkit.

#include "oracles/devices/gpu/worker/Driver.h"

namespace trireduce::worker {
namespace {

enum DeviceAttribute : int {
  MaxThreadsPerBlock = 1,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  MaxSharedMemoryOptIn = 97
};
constexpr int maxDynamicSharedBytes = 8, devicePointerAttribute = 3;

class Cuda : public Driver {
public:
  std::string open(Properties &properties) override {
    if (!library.error().empty())
      return "there is no CUDA driver (" + library.error() +
             "). Install NVIDIA's driver, or use --device cpu.";
    int device = 0;
    void *context = nullptr;
    std::string error = call("cuInit", 0U);
    error = error.empty() ? call("cuDeviceGet", &device, 0) : error;
    error = error.empty() ? call("cuDevicePrimaryCtxRetain", &context, device)
                          : error;
    error = error.empty() ? call("cuCtxSetCurrent", context) : error;
    if (!error.empty())
      return "the CUDA driver finds no usable NVIDIA GPU (" + error +
             "). Check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device "
             "cpu.";
    auto attribute = [&](DeviceAttribute which) {
      int value = 0;
      call("cuDeviceGetAttribute", &value, which, device);
      return value;
    };
    std::array<char, 256> name = {};
    call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device);
    properties = {name.data(),
                  "cuda:" + std::to_string(10 * attribute(CapabilityMajor) +
                                           attribute(CapabilityMinor)),
                  attribute(MaxSharedMemoryOptIn),
                  attribute(MaxThreadsPerBlock)};
    return "";
  }

  std::string load(const std::string &binary, const std::string &kernel,
                   int sharedBytes) override {
    void *module = nullptr;
    std::string error = call("cuModuleLoadData", &module, binary.data());
    error = error.empty()
                ? call("cuModuleGetFunction", &function, module, kernel.c_str())
                : error;
    return error.empty() ? call("cuFuncSetAttribute", function,
                                maxDynamicSharedBytes, sharedBytes)
                         : error;
  }

  std::string allocate(size_t size, uint64_t &address) override {
    return call("cuMemAlloc_v2", &address, std::max<size_t>(size, 1));
  }

  std::string upload(const std::string &bytes, uint64_t address) override {
    return call("cuMemcpyHtoD_v2", address, bytes.data(), bytes.size());
  }

  std::string download(uint64_t address, std::string &bytes) override {
    return call("cuMemcpyDtoH_v2", bytes.data(), address, bytes.size());
  }

  bool canAccess(uint64_t address) override {
    uint64_t mapped = 0;
    return call("cuPointerGetAttribute", &mapped, devicePointerAttribute,
                address)
        .empty();
  }

  std::string launch(const std::array<unsigned, 3> &grid, unsigned threads,
                     int sharedBytes, bool isCooperative,
                     void **arguments) override {
    void *none = nullptr;
    if (isCooperative)
      return call("cuLaunchCooperativeKernel", function, grid[0], grid[1],
                  grid[2], threads, 1U, 1U, sharedBytes, none, arguments);
    return call("cuLaunchKernel", function, grid[0], grid[1], grid[2], threads,
                1U, 1U, sharedBytes, none, arguments, none);
  }

  std::string wait() override { return call("cuCtxSynchronize"); }

private:
  template <typename... Arguments>
  std::string call(const char *name, Arguments... arguments) {
    int status = library.get<int(Arguments...)>(name)(arguments...);
    const char *error = nullptr;
    if (status != 0)
      library.get<int(int, const char **)>("cuGetErrorName")(status, &error);
    return status == 0 ? "" : error ? error : "error " + std::to_string(status);
  }

  Library library{{"libcuda.so.1", "libcuda.so"}};
  void *function = nullptr;
};

} // namespace

std::unique_ptr<Driver> cudaDriver() { return std::make_unique<Cuda>(); }

} // namespace trireduce::worker
