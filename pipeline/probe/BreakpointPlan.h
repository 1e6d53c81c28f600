#ifndef TRI_REDUCE_PIPELINE_PROBE_BREAKPOINTPLAN_H
#define TRI_REDUCE_PIPELINE_PROBE_BREAKPOINTPLAN_H

#include "pipeline/Compiler.h"
#include "pipeline/probe/LineTable.h"
#include "support/MemoryFile.h"

namespace trireduce {

/// A set of breakpoints, in a form that workers can load while it lives.
class BreakpointPlan {
public:
  /// While `pass` runs, a job will record the stack of the first error, and
  /// which of `statements` are reached.
  static Expected<BreakpointPlan> create(const LineTable &table, StringRef pass,
                                         ArrayRef<uint32_t> statements);

  /// The jobs of a session will record which of `statements` they reach.
  static Expected<BreakpointPlan> forCoverage(ArrayRef<uint32_t> statements);

  const Breakpoints &forJob() const { return breakpoints; }

private:
  static Expected<BreakpointPlan> write(StringRef pass,
                                        ArrayRef<uint32_t> errorEntries,
                                        ArrayRef<uint32_t> statements);
  BreakpointPlan(MemoryFile file, Breakpoints breakpoints)
      : file(std::move(file)), breakpoints(std::move(breakpoints)) {}

  MemoryFile file;
  Breakpoints breakpoints;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_PROBE_BREAKPOINTPLAN_H
