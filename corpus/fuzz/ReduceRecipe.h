#ifndef TRI_REDUCE_CORPUS_FUZZ_REDUCERECIPE_H
#define TRI_REDUCE_CORPUS_FUZZ_REDUCERECIPE_H

#include "corpus/fuzz/KernelJudge.h"

namespace trireduce {

/// A generated kernel, and what became of it.
struct JudgedRecipe {
  /// Returns the least depth at which its failure shows.
  Depth depth() const;

  Recipe recipe;
  Judgement judgement;
};

struct RecipeReductionSettings {
  /// These override what a recipe decides.
  CompileSettings chosen;
  Limits limits;
  unsigned jobs = 1;
  std::function<bool()> shouldStop;
};

/// Drops the steps and the traits that the failure does not need. Unlike an
/// edit of its source, that leaves the kernel free of undefined behaviour.
Expected<Recipe> reduceRecipe(const JudgedRecipe &failed,
                              const KernelJudge &judge,
                              const RecipeReductionSettings &settings);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_REDUCERECIPE_H
