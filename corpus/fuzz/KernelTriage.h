#ifndef TRI_REDUCE_CORPUS_FUZZ_KERNELTRIAGE_H
#define TRI_REDUCE_CORPUS_FUZZ_KERNELTRIAGE_H

#include "corpus/fuzz/Planner.h"
#include "corpus/fuzz/ReduceRecipe.h"

namespace trireduce {

/// Decides what comes of each way in which a generated kernel ends: it stores a
/// new bug, counts a known one, and tells the planner what to avoid.
class KernelTriage {
public:
  /// The run has to have opened its store.
  KernelTriage(FuzzRun &run, const Compiler::Info &compiler,
               const KernelJudge &judge, Planner &planner);

  Error take(ArrayRef<JudgedRecipe> kernels, uint64_t round);

private:
  Expected<Recipe> reduce(const JudgedRecipe &failed) const;
  Error learnRefusal(const JudgedRecipe &refused, const std::string &signature);
  Error store(const JudgedRecipe &failed, const std::string &signature,
              uint64_t round);
  /// Returns the least recipe that fails alike in a new worker. It is a
  /// `Rejection` if not even the whole one does.
  Expected<JudgedRecipe> findLeast(const JudgedRecipe &failed) const;

  FuzzRun &run;
  const Compiler::Info &compiler;
  const KernelJudge &judge;
  Planner &planner;
  /// The bucket of each bug, and how often each refusal has come, by signature.
  std::map<std::string, std::string> buckets;
  std::map<std::string, size_t> refusals;
};

/// Returns the limits under which a generated kernel first runs. A large one
/// may only be slow, so they are wider than those under which a hang is
/// reduced.
inline Limits withPatience(Limits limits) {
  limits.seconds *= 3;
  return limits;
}

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_KERNELTRIAGE_H
