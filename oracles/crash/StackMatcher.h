#ifndef TRI_REDUCE_ORACLES_CRASH_STACKMATCHER_H
#define TRI_REDUCE_ORACLES_CRASH_STACKMATCHER_H

#include "pipeline/probe/BreakpointPlan.h"

namespace trireduce {

/// Tells apart failures with the same words by the lines of Triton's source
/// that lead to them. One assertion in a shared helper, or one catch-all
/// diagnostic, often serves several bugs.
class StackMatcher {
public:
  /// Opens the probe for failures in `pass`. A build that has none is a
  /// `Rejection`.
  static Expected<StackMatcher> create(StringRef library, StringRef pass);

  /// Returns what a job needs, so that a diagnostic has a stack too.
  const Breakpoints &breakpoints() const { return plan.forJob(); }

  /// Holds later runs to the stack of this one.
  void holdTo(const Outcome &outcome) { expected = linesOf(outcome); }

  /// Returns how the stack of a run differs, or "" if it does not or is
  /// unknown.
  std::string whyDifferent(const Outcome &outcome) const;

private:
  StackMatcher(std::string library, std::unique_ptr<LineTable> table,
               BreakpointPlan plan)
      : library(std::move(library)), table(std::move(table)),
        plan(std::move(plan)) {}

  std::vector<SourceLine> linesOf(const Outcome &outcome) const;

  std::string library;
  /// The lines point into it, so it must not move.
  std::unique_ptr<LineTable> table;
  BreakpointPlan plan;
  std::vector<SourceLine> expected;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_STACKMATCHER_H
