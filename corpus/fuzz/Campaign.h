#ifndef TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H
#define TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H

#include "corpus/fuzz/FuzzRequest.h"

namespace trireduce {

struct FuzzResult {
  StoreSummary store;
  FuzzCounts counts;
};

/// Returns whether the fuzzer can judge some of its inputs by `oracle`.
bool canFuzzWith(const OracleKind &oracle);

/// Generates kernels or mutates the seeds, and adds the failures to the store,
/// reduced and explained. An interrupt ends it with a result.
Expected<FuzzResult> fuzz(const FuzzRequest &request, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H
