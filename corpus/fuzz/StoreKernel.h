#ifndef TRI_REDUCE_CORPUS_FUZZ_STOREKERNEL_H
#define TRI_REDUCE_CORPUS_FUZZ_STOREKERNEL_H

#include "corpus/fuzz/FuzzRun.h"
#include "corpus/fuzz/KernelJudge.h"

namespace trireduce {

/// A generated kernel that shows a bug, on its way into the store.
struct FailedKernel {
  GeneratedKernel kernel;
  Judgement judgement;
  const Compiler::Info &compiler;
  uint64_t round = 0;
};

/// Adds it with its script and its IR, both reduced, and returns its bucket.
/// It is a `Rejection` if the kernel does not fail in a process of its own, or
/// if the time has ended.
Expected<std::string> storeReduced(const FailedKernel &failed, FuzzRun &run);

/// Returns that `Rejection`. `what` says what happened instead.
inline Error notRepeated(const Twine &what) {
  return asRejection(badInput(what));
}

/// Adds it as it is, to the bucket of its failure alone.
Error storeWhole(const FailedKernel &failed, FuzzRun &run);

/// Only counts it in `bucket`.
Error countIn(const std::string &bucket, const FailedKernel &failed,
              FuzzRun &run);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_STOREKERNEL_H
