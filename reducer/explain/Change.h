#ifndef TRI_REDUCE_REDUCER_EXPLAIN_CHANGE_H
#define TRI_REDUCE_REDUCER_EXPLAIN_CHANGE_H

#include "pipeline/input/Compilation.h"

namespace trireduce {

/// One thing to do differently when the kernel is compiled.
struct Change {
  /// They are in the order in which they are tried.
  enum class Kind {
    Option,
    /// A variable that Triton reads.
    Setting,
    /// An argument of `tl.range`.
    LoopAttribute,
    /// The autotuner keeps only some of its configs.
    Configs,
    Constexpr,
    /// The pattern or the pass of this name is left out.
    Pattern,
    Pass,
  };

  /// Returns whether the two set the same thing, so that they cannot be paired.
  bool competesWith(const Change &other) const {
    return kind == other.kind && name == other.name;
  }

  Kind kind;
  std::string name;
  /// A Python literal, the text of a setting, or the binding that adds a pass.
  std::string value;
  /// A phrase that says what it is likely to cost.
  std::string cost;
  std::vector<Config> keptConfigs;
};

using Changes = std::vector<Change>;

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_CHANGE_H
