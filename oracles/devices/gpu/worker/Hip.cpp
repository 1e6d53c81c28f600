/// Implements `Driver` with the HIP runtime, using the types from HIP's header.

#include "oracles/devices/gpu/worker/Driver.h"

#include <hip/hip_runtime_api.h>

#include <cstdlib>
#include <sstream>
#include <unistd.h>

/// Newer headers rename some functions with macros, so the name is expanded
/// before it is turned into a string.
#define HIP_NAME(function) #function
#define HIP_CALL(function, ...)                                                \
  nameOf(library.get<decltype(function)>(HIP_NAME(function))(__VA_ARGS__))

namespace trireduce::worker {
namespace {

std::string valueOf(const char *variable) {
  const char *value = std::getenv(variable);
  return value ? value : "";
}

/// Returns the libraries to try, in the order in which Triton's driver does.
std::vector<std::string> libraryNames(const std::string &packaged) {
  if (std::string chosen = valueOf("TRITON_LIBHIP_PATH"); !chosen.empty())
    return {chosen};
  std::vector<std::string> folders;
  std::istringstream searchPath(valueOf("LD_LIBRARY_PATH"));
  for (std::string folder; std::getline(searchPath, folder, ':');)
    folders.push_back(folder);
  for (const char *variable : {"HIP_PATH", "ROCM_PATH"})
    if (std::string root = valueOf(variable); !root.empty())
      folders.push_back(root + "/lib");
  std::vector<std::string> names = {packaged};
  for (const std::string &folder : folders)
    names.push_back(folder + "/libamdhip64.so");
  std::erase_if(names, [](const std::string &path) {
    return access(path.c_str(), F_OK) != 0;
  });
  names.insert(names.end(),
               {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                "libamdhip64.so.5", "/opt/rocm/lib/libamdhip64.so"});
  return names;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void *pointerTo(uint64_t address) { return reinterpret_cast<void *>(address); }

class Hip : public Driver {
public:
  explicit Hip(const std::string &packaged) : library(libraryNames(packaged)) {}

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

  std::string allocate(size_t size, uint64_t &address) override {
    void *memory = nullptr;
    // The header overloads hipMalloc with a template, so `decltype` cannot be
    // used.
    std::string error = nameOf(library.get<hipError_t(void **, size_t)>(
        "hipMalloc")(&memory, std::max<size_t>(size, 1)));
    address = reinterpret_cast<uint64_t>(memory);
    return error;
  }

  std::string upload(const std::string &bytes, uint64_t address) override {
    return HIP_CALL(hipMemcpy, pointerTo(address), bytes.data(), bytes.size(),
                    hipMemcpyHostToDevice);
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
                     int sharedBytes, bool isCooperative,
                     void **arguments) override {
    // The headers of ROCm 5.2 do not declare this yet.
    using LaunchCooperatively =
        hipError_t(hipFunction_t, unsigned, unsigned, unsigned, unsigned,
                   unsigned, unsigned, unsigned, hipStream_t, void **);
    if (isCooperative)
      return nameOf(library.get<LaunchCooperatively>(
          "hipModuleLaunchCooperativeKernel")(function, grid[0], grid[1],
                                              grid[2], threads, 1, 1,
                                              sharedBytes, nullptr, arguments));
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

  Library library;
  hipFunction_t function = nullptr;
};

} // namespace

std::unique_ptr<Driver> hipDriver(const std::string &packaged) {
  return std::make_unique<Hip>(packaged);
}

} // namespace trireduce::worker
