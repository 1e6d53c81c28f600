#ifndef TRI_REDUCE_PIPELINE_PROBE_INLINEDCALLS_H
#define TRI_REDUCE_PIPELINE_PROBE_INLINEDCALLS_H

#include "support/Error.h"

#include <memory>
#include <vector>

namespace trireduce {

/// A line of Triton's source, and the function that it is in.
struct SourcePlace {
  std::string file;
  unsigned line = 0;
  /// It is qualified, and has no parameters. A lambda has the name of the
  /// function that defines it.
  std::string function;
};

/// Reads the calls that were inlined at an address of `libtriton`, which a
/// `LineTable` does not know. Each new source file costs it tens of
/// milliseconds.
class InlinedCalls {
public:
  static Expected<InlinedCalls> open(StringRef library);
  InlinedCalls(InlinedCalls &&) noexcept;
  ~InlinedCalls();

  /// Returns the places in Triton's own source, the innermost first.
  std::vector<SourcePlace> at(uint64_t address);

private:
  struct DebugInfo;
  explicit InlinedCalls(std::unique_ptr<DebugInfo> info);

  std::unique_ptr<DebugInfo> info;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_PROBE_INLINEDCALLS_H
