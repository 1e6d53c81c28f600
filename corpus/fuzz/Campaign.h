#ifndef TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H
#define TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"

namespace trireduce {

struct FuzzRequest {
  /// IR that compiles, or folders of it.
  std::vector<std::string> seedPaths;
  StoreRequest store;
  /// Its setup has the seed of the mutations, and the limits of one mutant.
  BatchSettings batch;
  /// For TTIR with no pipeline. With none, a spread of AMD's and NVIDIA's is
  /// used.
  std::vector<std::string> targets;
  /// This breaks what passes rely on, so what it finds may be no bug.
  bool shufflesPasses = false;
  /// With neither of these, it runs until an interrupt.
  std::optional<uint64_t> maxRounds;
  std::optional<double> maxSeconds;
};

struct FuzzCounts {
  size_t rounds = 0;
  /// The mutants, those of them that verify, and those that then fail.
  size_t made = 0, valid = 0, failed = 0;
};

struct FuzzResult {
  StoreSummary store;
  FuzzCounts counts;
};

/// Returns whether the fuzzer can judge its mutants by `oracle`.
bool canFuzzWith(const OracleKind &oracle);

/// Mutates the seeds, and adds the failures to the store, reduced. An interrupt
/// ends it with a result.
Expected<FuzzResult> fuzz(const FuzzRequest &request, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_CAMPAIGN_H
