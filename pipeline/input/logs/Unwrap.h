#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_UNWRAP_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_UNWRAP_H

#include "support/Strings.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace trireduce::logs {

/// Undoes what terminals, web pages and log collectors do to a line: colour
/// codes, JSON and HTML escapes, Markdown, boxes and partial records.
class Unwrapper {
public:
  using Emit = llvm::function_ref<void(StringRef)>;

  /// Emits the lines that `line` holds: mostly one, and none if it goes on in
  /// the next.
  void add(StringRef line, Emit emit) { unwrap(line, emit, 0); }
  void finish(Emit emit);

private:
  void unwrap(StringRef line, Emit emit, unsigned depth);
  bool unwrapJson(StringRef line, Emit emit, unsigned depth);
  /// Returns whether `line` is whole.
  bool joinParts(std::string &line);

  std::string begun;
};

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_UNWRAP_H
