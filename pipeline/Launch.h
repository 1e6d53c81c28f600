#ifndef TRI_REDUCE_PIPELINE_LAUNCH_H
#define TRI_REDUCE_PIPELINE_LAUNCH_H

#include "pipeline/Array.h"

#include <array>
#include <variant>

namespace trireduce {

/// A buffer of seeded contents, which is as long as a run turns out to need.
struct SeededBuffer {
  uint64_t seed = 0;
};

using Argument = std::variant<int64_t, double, Array, SeededBuffer>;

/// How to run a kernel, on any device. A copy shares the arrays' bytes.
struct Launch {
  static Expected<Launch> read(StringRef path);
  /// Writes `STEM.launch.json`, and `STEM.argN.npy` for each array. Every
  /// buffer has to be sized.
  Error write(StringRef stem) const;
  /// Returns the text of that launch file.
  std::string str(StringRef stem) const;

  /// Returns whether no buffer is still a `SeededBuffer`.
  bool isSized() const;
  /// Fails if `output` is one of the files that this launch was read from.
  Error checkOutput(StringRef output) const;
  /// Fails if writing it or a reduced form of it under `stem` would replace one
  /// of those files.
  Error checkOutputStem(StringRef stem) const;

  std::array<int64_t, 3> grid = {1, 1, 1};
  std::vector<Argument> arguments;
  /// The file that it was read from, if any.
  std::string path;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_LAUNCH_H
