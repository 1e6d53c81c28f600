#ifndef TRI_REDUCE_CORPUS_TRIAGE_RECHECK_H
#define TRI_REDUCE_CORPUS_TRIAGE_RECHECK_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"

namespace trireduce {

struct RecheckRequest {
  StoreRequest store;
  /// Each bucket supplies its own oracle and settings. Of several compilers,
  /// the last decides its state.
  BatchSettings batch;
};

struct RecheckResult {
  StoreSummary store;
  /// It is false if the machine lacked something that a bucket needed.
  bool isComplete = true;
};

/// Returns the setup under which the reproducer at `path` was reduced, but for
/// what `given` sets.
Expected<Setup> setupFor(const Reduced &reduced, StringRef path, Setup given);

/// Replays the reproducer of each bucket, to see which are fixed or back.
Expected<RecheckResult> recheck(const RecheckRequest &request,
                                Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_RECHECK_H
