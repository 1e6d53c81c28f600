#ifndef TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_DRIVER_H
#define TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_DRIVER_H

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace trireduce::worker {

/// The part of CUDA or HIP that a launch needs. The vendor's library is loaded
/// at run time. A method that can fail returns the name of the error, or an
/// empty string on success.
class Driver {
public:
  struct Properties {
    std::string name, target;
    int64_t sharedBytes = 0, threads = 0;
  };

  virtual ~Driver() = default;

  /// Initializes the device and fills in `properties`. Unlike the other
  /// methods, it reports a failure as a sentence that says what is missing.
  virtual std::string open(Properties &properties) = 0;
  virtual std::string load(const std::string &binary, const std::string &kernel,
                           int sharedBytes) = 0;
  virtual std::string allocate(size_t size, uint64_t &address) = 0;
  virtual std::string upload(const std::string &bytes, uint64_t address) = 0;
  virtual std::string download(uint64_t address, std::string &bytes) = 0;
  virtual bool canAccess(uint64_t address) = 0;
  virtual std::string launch(const std::array<unsigned, 3> &grid,
                             unsigned threads, int sharedBytes,
                             bool isCooperative, void **arguments) = 0;
  virtual std::string wait() = 0;
};

std::unique_ptr<Driver> cudaDriver();
/// `packaged` is a copy of the runtime that came with Triton or PyTorch, or "".
std::unique_ptr<Driver> hipDriver(const std::string &packaged);

/// A shared library, opened by the first of several names that loads.
class Library {
public:
  explicit Library(const std::vector<std::string> &names);

  /// Returns the reason why no name could be loaded, or an empty string if one
  /// was.
  const std::string &error() const { return reason; }

  /// Looks up the function `name`. Prints a message and exits the process if
  /// the library does not have it.
  template <typename Function>
  Function *get(const char *name) const {
    return reinterpret_cast<Function *>(find(name));
  }

private:
  void *find(const char *name) const;

  void *handle = nullptr;
  std::string reason;
};

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_DRIVER_H
