#ifndef TRI_REDUCE_CORPUS_FUZZ_AVOIDANCE_H
#define TRI_REDUCE_CORPUS_FUZZ_AVOIDANCE_H

#include "corpus/generate/Recipe.h"

#include <map>

namespace trireduce {

/// Steers the generator away from outcomes that teach nothing more: a bug that
/// is known, or what the compiler says that it does not support.
///
/// The *trigger* of an outcome is the features of the least kernel that has it.
/// A recipe that has them all loses one, the more surely the more often such
/// recipes have ended that way. Some stay whole, since another bug may need the
/// same features, and so that a bucket's count and state stay current.
class Avoidance {
public:
  void learn(const std::string &signature, FeatureSet trigger);
  /// Notes how a recipe has ended. `signature` is empty if it has passed.
  void observe(const Recipe &recipe, const std::string &signature);

  void steer(Recipe &recipe, Random &random) const;

private:
  struct Odds {
    size_t tries = 0, hits = 0;
  };
  struct Known {
    FeatureSet trigger;
    /// They count the recipes that have the whole trigger.
    std::map<std::string, Odds> byTarget;
  };

  std::map<std::string, Known> outcomes;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_AVOIDANCE_H
