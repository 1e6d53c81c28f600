#ifndef TRI_REDUCE_CORPUS_FUZZ_FUZZREQUEST_H
#define TRI_REDUCE_CORPUS_FUZZ_FUZZREQUEST_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"

namespace trireduce {

struct FuzzRequest {
  /// IR that compiles, or folders of it.
  std::vector<std::string> seedPaths;
  /// With seeds too, generated kernels get every other round.
  bool generates = false;
  StoreRequest store;
  /// Its setup has the seed of the run, and the limits of one input. With no
  /// oracle, generated kernels are judged by each in turn.
  BatchSettings batch;
  /// Generated kernels run on it. By default, that is the emulator for the
  /// targets that it knows, and otherwise the CPU.
  std::optional<DeviceKind> device;
  /// For generated kernels, and for TTIR with no pipeline. With none, a spread
  /// of AMD's and NVIDIA's is used.
  std::vector<std::string> targets;
  /// This breaks what passes rely on, so what it finds may be no bug.
  bool shufflesPasses = false;
  /// A run is guided only if it measures coverage too.
  bool measuresCoverage = true, isGuided = true;
  bool explains = true;
  /// With neither of these, it runs until an interrupt.
  std::optional<uint64_t> maxRounds;
  std::optional<double> maxSeconds;
};

struct FuzzCounts {
  void add(const FuzzCounts &other) {
    rounds += other.rounds;
    made += other.made;
    valid += other.valid;
    failed += other.failed;
    unsupported += other.unsupported;
    compared += other.compared;
  }

  size_t rounds = 0;
  /// The inputs, and those of them that the front end or the verifier takes.
  size_t made = 0, valid = 0;
  /// Of those, these show a bug, are turned down in an orderly way, and have
  /// had their results compared.
  size_t failed = 0, unsupported = 0, compared = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_FUZZREQUEST_H
