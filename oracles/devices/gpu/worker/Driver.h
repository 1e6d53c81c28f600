#ifndef TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_DRIVER_H
#define TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_DRIVER_H

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace trireduce::worker {

/// What a launch needs of CUDA or HIP. Their libraries are loaded at run time.
/// A call that can fail returns the name of its error, and otherwise nothing.
class Driver {
public:
  struct Properties {
    std::string name, target;
    int64_t sharedBytes = 0, threads = 0;
  };

  virtual ~Driver() = default;

  /// Returns a sentence that says what is missing, if anything.
  virtual std::string open(Properties &properties) = 0;
  virtual std::string load(const std::string &binary, const std::string &kernel,
                           int sharedBytes) = 0;
  virtual std::string upload(const std::string &bytes, uint64_t &address) = 0;
  virtual std::string download(uint64_t address, std::string &bytes) = 0;
  virtual bool canAccess(uint64_t address) = 0;
  virtual std::string launch(const std::array<unsigned, 3> &grid,
                             unsigned threads, int sharedBytes,
                             void **arguments) = 0;
  virtual std::string wait() = 0;
};

std::unique_ptr<Driver> cudaDriver();
std::unique_ptr<Driver> hipDriver();

/// A shared library, by the first of its names that loads.
class Library {
public:
  explicit Library(const std::vector<std::string> &names);

  /// Why none did. Empty if one did.
  const std::string &error() const { return reason; }

  /// A function that it lacks ends the process, with a message.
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
