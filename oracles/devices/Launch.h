#ifndef TRI_REDUCE_ORACLES_DEVICES_LAUNCH_H
#define TRI_REDUCE_ORACLES_DEVICES_LAUNCH_H

#include "oracles/devices/cpu/compiler/Compile.h"
#include "pipeline/Array.h"

#include <variant>

namespace trireduce {

/// A parameter of a kernel.
struct Parameter {
  bool isBuffer() const {
    return type.element == "ptr" || type.kind == compiler::Type::Kind::Block;
  }
  /// Of its buffer, or else its own.
  const std::string &elementType() const {
    return type.pointee.empty() ? type.element : type.pointee;
  }

  compiler::Type type;
  /// What the compiler has been promised of a scalar.
  int64_t divisibility = 1;
};

/// Fails unless `module` has a kernel that can be launched.
Expected<std::vector<Parameter>> parametersOf(const ir::Module &module);

/// A buffer of seeded contents, which is as long as a run turns out to need.
struct SeededBuffer {
  uint64_t seed = 0;
};

using Argument = std::variant<int64_t, double, Array, SeededBuffer>;

/// How to run a kernel, on any device.
struct Launch {
  static Expected<Launch> read(StringRef path);
  /// Writes `STEM.launch.json`, and `STEM.argN.npy` for each array.
  Error write(StringRef stem) const;
  /// The text of that file.
  std::string str(StringRef stem) const;

  /// Fails if `output` is one of the files that this launch was read from.
  Error checkOutput(StringRef output) const;
  /// Fails unless each argument suits its parameter.
  Error check(ArrayRef<Parameter> parameters) const;

  std::array<int64_t, 3> grid = {1, 1, 1};
  std::vector<Argument> arguments;
  /// The file that it was read from, if any.
  std::string path;
};

/// A seeded argument for the parameter at `index`. An integer is `magnitude`,
/// rounded up to what the compiler has been promised.
Argument seededArgument(const Parameter &parameter, size_t index, uint64_t seed,
                        int64_t magnitude);

/// The bits with which a number is passed.
uint64_t patternOf(const Argument &number, StringRef type);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_LAUNCH_H
