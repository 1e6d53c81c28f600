#ifndef TRI_REDUCE_PIPELINE_LAUNCH_H
#define TRI_REDUCE_PIPELINE_LAUNCH_H

#include "pipeline/Array.h"

#include <array>
#include <variant>

namespace trireduce {

/// A buffer of seeded contents, which is as long as a run turns out to need.
struct SeededBuffer {
  /// This seed gives only zeros, which is what a lock or a counter starts with.
  static constexpr uint64_t zeros = UINT64_MAX;

  uint64_t seed = 0;
};

/// Memory that several arguments may point into, or that a table of pointers
/// leads to.
struct Storage {
  Array array;
  /// The address by which tables of pointers refer to its first byte, if any
  /// do.
  std::optional<uint64_t> address;
};

/// A pointer into a storage, or a tensor descriptor.
struct StorageView {
  /// Its index in `Launch::storages`.
  size_t storage = 0;
  /// These count elements of the parameter's type. Only a descriptor has a
  /// shape and strides.
  int64_t offset = 0;
  std::vector<int64_t> shape, strides;
  bool padsWithNan = false;
};

/// An integer is a `uint64_t` only if it does not fit in an `int64_t`.
using Argument =
    std::variant<int64_t, uint64_t, double, Array, SeededBuffer, StorageView>;

/// How to run a kernel, on any device. A copy shares the arrays' bytes.
struct Launch {
  static Expected<Launch> read(StringRef path);
  /// Writes `STEM.launch.json`, `STEM.argN.npy` for each array, and
  /// `STEM.storageN.npy` for each storage that is in use. Every
  /// buffer has to be sized.
  Error write(StringRef stem) const;
  /// Returns the text of that launch file.
  std::string str(StringRef stem) const;

  /// Returns whether no buffer is still a `SeededBuffer`.
  bool isSized() const;
  /// A launch has a *buffer* for each argument, and then one for each storage.
  size_t countBuffers() const { return arguments.size() + storages.size(); }
  /// Returns the array of a buffer, or null if it has none of its own or is out
  /// of the kernel's reach.
  const Array *arrayOf(size_t buffer) const;
  /// Returns the buffer that an argument points into, if it does.
  std::optional<size_t> bufferOf(size_t argument) const;
  /// Returns "argN" or "storageN".
  std::string nameOf(size_t buffer) const;
  /// Fails if `output` is one of the files that this launch was read from.
  Error checkOutput(StringRef output) const;
  /// Fails if writing it or a reduced form of it under `stem` would replace one
  /// of those files.
  Error checkOutputStem(StringRef stem) const;

  std::array<int64_t, 3> grid = {1, 1, 1};
  std::vector<Argument> arguments;
  std::vector<Storage> storages;
  /// The file that it was read from, if any.
  std::string path;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_LAUNCH_H
