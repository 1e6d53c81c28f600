#include "corpus/fuzz/Planner.h"

#include "oracles/devices/simt/Targets.h"

namespace trireduce {
namespace {

constexpr size_t kernelsPerRound = 12, mutantsPerParent = 4;

/// The weight of each depth among the rounds.
struct DepthShares {
  size_t layouts, lowering, binary, results;
};

DepthShares sharesUnder(const OracleKind *oracle) {
  if (!oracle)
    return {8, 9, 1, 2};
  return oracle->stage == OracleStage::Passes    ? DepthShares{1, 1, 0, 0}
         : oracle->stage == OracleStage::Codegen ? DepthShares{1, 1, 2, 0}
                                                 : DepthShares{0, 0, 0, 1};
}

Recipe recipeOf(const KeptInput &input) {
  FeatureSet traits = featuresNamed(input.features);
  std::erase_if(traits, isStep);
  return {input.target, static_cast<uint32_t>(input.tuning), std::move(traits),
          Recipe::parseSteps(input.steps)};
}

} // namespace

KeptInput keptInputOf(const Recipe &recipe) {
  return {recipe.target, recipe.tuning, namesOf(recipe.traits),
          recipe.spellSteps()};
}

void Planner::noteBug(const Recipe &least, Depth depth) {
  if (depth != Depth::Results)
    roundsSinceCrash = 0;
  unexplored.emplace_back(least, depth);
}

Depth Planner::pickDepth(Random &random) const {
  auto [layouts, lowering, binary, results] = sharesUnder(oracle);
  // Running costs the most, and gets more rounds once crashes have dried up.
  if (constexpr size_t roundsToDryUp = 15; roundsSinceCrash > roundsToDryUp)
    results *= 3;
  size_t choice = random.below(layouts + lowering + binary + results);
  return choice < layouts                       ? Depth::Layouts
         : choice < layouts + lowering          ? Depth::Lowering
         : choice < layouts + lowering + binary ? Depth::Binary
                                                : Depth::Results;
}

Swarm Planner::pickSwarm(Depth depth, Random &random) const {
  std::string target = random.pick(targets);
  // Results say most where the lowered code can be run.
  if (depth == Depth::Results && !isEmulated(target))
    target = random.pick(targets);
  Swarm swarm = Swarm::draw(target, random);
  // Random layouts are where the lowering is most often wrong.
  if (depth == Depth::Results && !swarm.features.contains(Feature::Gluon))
    swarm = Swarm::draw(target, random);
  return swarm;
}

RoundPlan Planner::plan(Random random, Guide *guide) {
  RoundPlan plan{pickDepth(random)};
  auto &[depth, attempts] = plan;
  ++roundsSinceCrash;
  while (guide && attempts.size() < kernelsPerRound) {
    std::optional<Reach> inherited = guide->takeInherited();
    if (!inherited)
      break;
    attempts.push_back({recipeOf(inherited->input), inherited->name});
    // Its lines may have been those of the lowering.
    depth = std::max(depth, Depth::Lowering);
  }

  Swarm swarm = pickSwarm(depth, random);
  bool startsFromKept = random.oneIn(2) && guide && guide->pick(random);
  // Bugs come in clusters, so the neighbours of each new one get a round.
  std::optional<Recipe> bug, parent;
  if (auto next = llvm::find_if(
          unexplored,
          [&](const auto &one) { return one.second <= plan.depth; });
      attempts.empty() && next != unexplored.end()) {
    bug = std::move(next->first);
    unexplored.erase(next);
  }
  while (attempts.size() < kernelsPerRound) {
    Recipe recipe = swarm.drawRecipe(random);
    if (bug) {
      recipe = swarm.mutate(*bug, recipe, random);
    } else if (startsFromKept) {
      if (!parent || attempts.size() % mutantsPerParent == 0) {
        parent = recipeOf(*guide->pick(random));
        parent->target = random.oneIn(4) ? swarm.target : parent->target;
      }
      Recipe donor = recipeOf(*guide->pick(random));
      recipe = swarm.mutate(*parent, donor, random);
    }
    // No device has sanitizers or clusters, and few have the assembly.
    if (depth == Depth::Results)
      for (Feature feature :
           {Feature::Sanitizers, Feature::Clusters, Feature::Assembly})
        recipe.drop(feature);
    if (!bug)
      avoidance.steer(recipe, random);
    attempts.push_back({std::move(recipe)});
  }
  return plan;
}

} // namespace trireduce
