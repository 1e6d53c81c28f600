#ifndef TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDS_H
#define TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDS_H

#include "pipeline/backends/CompilerCache.h"
#include "reducer/explain/Change.h"
#include "reducer/explain/Explanation.h"
#include "reducer/explain/Subject.h"

namespace trireduce {

/// What came of running the user's program with a workaround's module.
struct ProgramTrial {
  /// Why the workaround does not help there, or "".
  std::string objection;
  bool hasCheckedResults = false;
  std::string whyUnchecked;
  /// Whether the program launches the kernel at all.
  bool launches = true;
};

struct WorkaroundSettings {
  /// What may be left out: the passes that the failure needs, in the order of
  /// their pipeline, and the rewrite that was blamed.
  std::vector<std::string> neededPasses;
  std::optional<Rewrite> rewrite;
  unsigned jobs = 1;
  std::function<bool()> shouldStop;
  /// If it is set, no workaround is offered that this objects to. It gets the
  /// changes, and their module.
  std::function<Expected<ProgramTrial>(const Changes &, StringRef)>
      tryInProgram;
};

/// Tries changes on the whole kernel, the cheapest first, and returns the first
/// few that work. If no single one does, it tries pairs. If nothing works, a
/// `Rejection` says what was tried.
Expected<std::vector<Workaround>>
findWorkarounds(const Subject &subject, const WorkaroundSettings &settings,
                CompilerCache &compilers, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_WORKAROUNDS_H
