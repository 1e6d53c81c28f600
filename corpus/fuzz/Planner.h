#ifndef TRI_REDUCE_CORPUS_FUZZ_PLANNER_H
#define TRI_REDUCE_CORPUS_FUZZ_PLANNER_H

#include "corpus/fuzz/Avoidance.h"
#include "corpus/fuzz/Guide.h"
#include "corpus/fuzz/KernelJudge.h"

namespace trireduce {

/// The kernels of one round, and how far they are taken.
struct RoundPlan {
  struct Attempt {
    Recipe recipe;
    /// It is as in `Reach`.
    std::string name;
  };

  Depth depth;
  std::vector<Attempt> attempts;
};

/// Decides what each round of generated kernels tries, from what the earlier
/// ones have shown.
class Planner {
public:
  /// With no `oracle`, the rounds take turns at every depth.
  Planner(std::vector<std::string> targets, const OracleKind *oracle)
      : targets(std::move(targets)), oracle(oracle) {}

  /// `guide` may be null.
  RoundPlan plan(Random random, Guide *guide);

  /// Notes the least recipe of a new bug, and the depth at which it fails.
  void noteBug(const Recipe &least, Depth depth);

  const std::vector<std::string> targets;
  Avoidance avoidance;

private:
  Depth pickDepth(Random &random) const;
  Swarm pickSwarm(Depth depth, Random &random) const;

  const OracleKind *oracle;
  size_t roundsSinceCrash = 0;
  /// The new bugs whose neighbours have not had their round yet.
  std::deque<std::pair<Recipe, Depth>> unexplored;
};

KeptInput keptInputOf(const Recipe &recipe);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_PLANNER_H
