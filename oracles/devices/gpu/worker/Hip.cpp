/// Implements `Driver` with the HIP runtime, using the types from HIP's header.

#include "oracles/devices/gpu/worker/Driver.h"

#include <hip/hip_runtime_api.h>

#include <cstdlib>

/// Newer headers rename some functions with macros, so the name is expanded
/// before it is turned into a string.
#define HIP_NAME(function) #function
#define HIP_CALL(function, ...)                                                \
  nameOf(library.get<decltype(function)>(HIP_NAME(function))(__VA_ARGS__))

namespace trireduce::worker {
namespace {

std::vector<std::string> libraryNames() {
  if (const char *chosen = std::getenv("TRITON_LIBHIP_PATH"))
    return {chosen};
  const char *rocm = std::getenv("ROCM_PATH");
  return {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
          "libamdhip64.so.5",
          std::string(rocm ? rocm : "/opt/rocm") + "/lib/libamdhip64.so"};
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void *pointerTo(uint64_t address) { return reinterpret_cast<void *>(address); }

class Hip : public Driver {
public:
  std::string open(Properties &properties) override {
    if (!library.error().empty())
      return "there is no HIP runtime (" + library.error() +
             "). Install ROCm, name its library in TRITON_LIBHIP_PATH, or use "
             "--device cpu.";
    int count = 0;
    hipDeviceProp_t device = {};
    std::string error = HIP_CALL(hipGetDeviceCount, &count);
    error =
        error.empty() ? HIP_CALL(hipGetDeviceProperties, &device, 0) : error;
    if (!error.empty())
      return "the HIP runtime finds no usable AMD GPU (" + error +
             "). Check rocminfo and the access to /dev/kfd, or use --device "
             "cpu.";
    std::string arch = device.gcnArchName;
    properties = {device.name, "hip:" + arch.substr(0, arch.find(':')),
                  static_cast<int64_t>(device.sharedMemPerBlock),
                  device.maxThreadsPerBlock};
    return "";
  }

  std::string load(const std::string &binary, const std::string &kernel,
                   int /*sharedBytes*/) override {
    hipModule_t module = nullptr;
    std::string error = HIP_CALL(hipModuleLoadData, &module, binary.data());
    return error.empty() ? HIP_CALL(hipModuleGetFunction, &function, module,
                                    kernel.c_str())
                         : error;
  }

  std::string upload(const std::string &bytes, uint64_t &address) override {
    void *memory = nullptr;
    // The header overloads hipMalloc with a template, so `decltype` cannot be
    // used.
    std::string error = nameOf(library.get<hipError_t(void **, size_t)>(
        "hipMalloc")(&memory, std::max<size_t>(bytes.size(), 1)));
    address = reinterpret_cast<uint64_t>(memory);
    return error.empty() ? HIP_CALL(hipMemcpy, memory, bytes.data(),
                                    bytes.size(), hipMemcpyHostToDevice)
                         : error;
  }

  std::string download(uint64_t address, std::string &bytes) override {
    return HIP_CALL(hipMemcpy, bytes.data(), pointerTo(address), bytes.size(),
                    hipMemcpyDeviceToHost);
  }

  bool canAccess(uint64_t address) override {
    void *mapped = nullptr;
    return HIP_CALL(hipPointerGetAttribute, static_cast<void *>(&mapped),
                    HIP_POINTER_ATTRIBUTE_DEVICE_POINTER, pointerTo(address))
        .empty();
  }

  std::string launch(const std::array<unsigned, 3> &grid, unsigned threads,
                     int sharedBytes, void **arguments) override {
    return HIP_CALL(hipModuleLaunchKernel, function, grid[0], grid[1], grid[2],
                    threads, 1, 1, sharedBytes, nullptr, arguments, nullptr);
  }

  std::string wait() override {
    return nameOf(
        library.get<decltype(hipDeviceSynchronize)>("hipDeviceSynchronize")());
  }

private:
  std::string nameOf(hipError_t status) const {
    return status == hipSuccess ? ""
                                : library.get<decltype(hipGetErrorName)>(
                                      "hipGetErrorName")(status);
  }

  Library library{libraryNames()};
  hipFunction_t function = nullptr;
};

} // namespace

std::unique_ptr<Driver> hipDriver() { return std::make_unique<Hip>(); }

} // namespace trireduce::worker
