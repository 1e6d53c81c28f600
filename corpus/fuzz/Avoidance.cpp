#include "corpus/fuzz/Avoidance.h"

#include <algorithm>

namespace trireduce {

void Avoidance::learn(const std::string &signature, FeatureSet trigger) {
  outcomes.try_emplace(signature, Known{std::move(trigger)});
}

void Avoidance::observe(const Recipe &recipe, const std::string &signature) {
  FeatureSet features = recipe.features();
  for (auto &[own, known] : outcomes)
    if (std::ranges::includes(features, known.trigger)) {
      Odds &odds = known.byTarget[recipe.target];
      ++odds.tries;
      odds.hits += own == signature ? 1 : 0;
    }
}

void Avoidance::steer(Recipe &recipe, Random &random) const {
  // A trigger that hits in a third of its recipes is avoided as far as any is.
  constexpr size_t percentPerHit = 270, mostPercent = 95;
  FeatureSet features = recipe.features();
  for (const auto &[signature, known] : outcomes) {
    auto found = known.byTarget.find(recipe.target);
    if (found == known.byTarget.end() || known.trigger.empty() ||
        !std::ranges::includes(features, known.trigger))
      continue;
    const Odds &odds = found->second;
    if (random.below(100) >=
        std::min(mostPercent, percentPerHit * odds.hits / (odds.tries + 1)))
      continue;
    Feature dropped = random.pick(known.trigger);
    features.erase(dropped);
    recipe.drop(dropped);
  }
}

} // namespace trireduce
