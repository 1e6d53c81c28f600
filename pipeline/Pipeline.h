#ifndef TRI_REDUCE_PIPELINE_PIPELINE_H
#define TRI_REDUCE_PIPELINE_PIPELINE_H

#include "support/Error.h"

#include <optional>
#include <vector>

namespace trireduce {

struct PassOption {
  std::string name;
  /// The value as it is written, with its quotes or braces. A bare flag has
  /// none.
  std::optional<std::string> value;

  std::string str() const { return value ? name + "=" + *value : name; }
  bool operator==(const PassOption &) const = default;
};

/// A leaf of the pipeline tree, with the path that leads to it.
struct Pass {
  std::string name;
  std::vector<PassOption> options;
  /// The ops that it is nested under, below the root module.
  std::vector<std::string> anchors;

  const PassOption *findOption(StringRef option) const;
  /// Returns the pass as a pipeline spells it: `name{a=1 b=2}`.
  std::string str() const;
  bool operator==(const Pass &) const = default;
};

/// A pass pipeline, rooted at `builtin.module`.
class Pipeline {
public:
  /// Reads MLIR's textual form. The outer `builtin.module(...)` is optional.
  static Expected<Pipeline> parse(StringRef text);
  /// Does the same for text that may well be no pipeline, where why it is none
  /// is of no interest.
  static std::optional<Pipeline> tryParse(StringRef text);
  std::string str() const;

  /// Returns the passes in the order in which they run.
  std::vector<Pass> passes() const;
  std::vector<std::string> passNames() const;
  bool empty() const { return nodes.empty(); }
  /// Returns whether it takes Triton IR to the LLVM dialect.
  bool lowersToLlvm() const;

  /// Returns a pipeline of `passes`, with this one's flags.
  Pipeline withPasses(ArrayRef<Pass> passes) const;

  /// Returns the pipeline without the `any(...)` that Triton writes around a
  /// whole pipeline, which would run its module passes on the functions. In a
  /// pipeline from elsewhere that `any` is meant.
  Pipeline withoutOuterAny() const;

  bool verifyEach = true;
  bool disableThreading = true;

  /// A pass, or the nodes nested under an op name or `any`.
  struct Node {
    std::string name;
    std::vector<PassOption> options;
    /// It is empty for a pass. A nest with nothing in it is dropped.
    std::vector<Node> children;
  };

private:
  std::vector<Node> nodes;
};

/// Reads `a=1 b={2,3} c`.
std::vector<PassOption> parsePassOptions(StringRef text);

/// Returns the position after the quoted or braced text that opens at `at`, or
/// `npos` if it never closes. Options know no other brackets, and both kinds of
/// quotes.
size_t skipOptionGroup(StringRef text, size_t at);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_PIPELINE_H
