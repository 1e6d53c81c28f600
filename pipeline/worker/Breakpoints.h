#ifndef TRI_REDUCE_PIPELINE_WORKER_BREAKPOINTS_H
#define TRI_REDUCE_PIPELINE_WORKER_BREAKPOINTS_H

#include <cstdint>
#include <ucontext.h>

namespace trireduce::runtime {

/// What a SIGTRAP turned out to be.
struct Hit {
  enum Kind : uint8_t {
    /// No breakpoint of ours raised it, so it is a crash.
    Foreign,
    /// There is nothing to record.
    Silent,
    Line,
    /// An error is being raised, and its stack is wanted.
    Diagnostic,
    /// `op` is being put into a block.
    Insertion,
    /// An error is being raised about `op`.
    OpError,
  } kind = Foreign;
  /// The address as the library's own tables have it.
  uint32_t offset = 0;
  uintptr_t op = 0;
};

/// Handles a SIGTRAP. Unless it is foreign, the handler has only to return for
/// the program to go on as if there had been no breakpoint.
Hit takeBreakpoint(ucontext_t &context);

} // namespace trireduce::runtime

#endif // TRI_REDUCE_PIPELINE_WORKER_BREAKPOINTS_H
