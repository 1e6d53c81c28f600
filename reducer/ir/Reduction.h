#ifndef TRI_REDUCE_REDUCER_IR_REDUCTION_H
#define TRI_REDUCE_REDUCER_IR_REDUCTION_H

#include "oracles/Oracle.h"
#include "reducer/ir/Move.h"
#include "reducer/ir/SideFailures.h"

namespace trireduce {

/// Where a reduction stands.
struct Status {
  StringRef move;
  /// `ops` is 0 while only the passes are reduced.
  Size size;
  size_t trials = 0;
};

struct ReductionSettings {
  std::vector<Move> moves;
  unsigned jobs = 1;
  size_t megabytes = Limits().megabytes;
  /// Stop after the passes, and leave the IR as it is written.
  bool passesOnly = false;
  bool keepsFinds = true;
  /// Polled often. True ends the search with the best result so far.
  std::function<bool()> shouldStop = [] { return false; };
  /// Called as often.
  std::function<void(const Status &)> onStatus = [](const Status &) {};
  /// Called with each candidate that becomes the best, in generic form.
  std::function<void(const Reproducer &)> onBest = [](const Reproducer &) {};
};

struct Reduction {
  /// Confirmed in a new process, exactly as `result.str()` reads.
  Reproducer result;
  Verdict confirmation;
  /// The same IR, with the locations that the input had.
  ir::Module module;
  /// The fewest passes under which the input's own IR fails.
  Pipeline neededPasses;
  Size before, after;
  std::vector<SideFailure> finds;
  size_t trials = 0;
  double compilerSeconds = 0;
  bool stoppedEarly = false;
  /// What the user should know about the result.
  std::vector<std::string> notes;
};

/// Reduces `input`, which `oracle` finds interesting and which ends in
/// `failure`: first the passes, then the IR and the passes together.
/// `equivalents` are other ways to write its pipeline, which are easier to
/// reduce; the first that is interesting is used.
Expected<Reduction> reduce(Compiler &compiler, Oracle &oracle,
                           const Reproducer &input, const Failure &failure,
                           ArrayRef<Pipeline> equivalents,
                           const ReductionSettings &settings);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_REDUCTION_H
