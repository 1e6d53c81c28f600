#include "corpus/generate/Recipe.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

enum class Languages { Both, Triton, Gluon };

struct FeatureRow {
  Feature feature;
  StringRef name;
  bool isStep;
  /// For a trait, it is a percentage.
  size_t weight;
  Languages languages;
};

constexpr FeatureRow featureRows[] = {
#define TRI_REDUCE_STEP(id, name, weight, languages)                           \
  {Feature::id, name, true, weight, Languages::languages},
#define TRI_REDUCE_TRAIT(id, name, percent, languages)                         \
  {Feature::id, name, false, percent, Languages::languages},
#include "corpus/generate/Features.def"
};

/// A compilation takes much longer as its kernel grows.
constexpr size_t maxDrawnSteps = 7, maxSteps = 12;

const FeatureRow &rowOf(Feature feature) {
  return featureRows[static_cast<size_t>(feature)];
}

std::optional<Feature> featureNamed(StringRef name) {
  const auto *row = std::ranges::find(featureRows, name, &FeatureRow::name);
  return row == std::end(featureRows) ? std::nullopt
                                      : std::optional(row->feature);
}

uint32_t drawSeed(Random &random) { return random.below(1000000); }

bool opensBlock(Feature feature) {
  return llvm::is_contained({Feature::For, Feature::While, Feature::StaticFor,
                             Feature::If, Feature::Call, Feature::NoinlineCall,
                             Feature::Partition, Feature::DotLoop,
                             Feature::DotNest, Feature::ReduceLoop,
                             Feature::PointerFlow},
                            feature);
}

Recipe::Step drawStep(const FeatureSet &features, Random &random) {
  std::vector<Feature> choices = {Feature::Load};
  for (Feature feature : features)
    if (isStep(feature))
      choices.insert(choices.end(), rowOf(feature).weight, feature);
  return {random.pick(choices), drawSeed(random)};
}

} // namespace

StringRef nameOf(Feature feature) { return rowOf(feature).name; }

std::vector<std::string> namesOf(const FeatureSet &features) {
  std::vector<std::string> names;
  for (Feature feature : features)
    names.push_back(nameOf(feature).str());
  return names;
}

FeatureSet featuresNamed(ArrayRef<std::string> names) {
  FeatureSet features;
  for (StringRef name : names)
    if (std::optional<Feature> feature = featureNamed(name))
      features.insert(*feature);
  return features;
}

bool isStep(Feature feature) { return rowOf(feature).isStep; }

bool isInLanguage(Feature feature, bool isGluon) {
  return rowOf(feature).languages !=
         (isGluon ? Languages::Triton : Languages::Gluon);
}

std::vector<std::string> Recipe::spellSteps() const {
  std::vector<std::string> texts;
  texts.reserve(steps.size());
  for (const Step &step : steps)
    texts.push_back(nameOf(step.feature).str() + ":" +
                    std::to_string(step.seed));
  return texts;
}

std::vector<Recipe::Step> Recipe::parseSteps(ArrayRef<std::string> texts) {
  std::vector<Step> steps;
  for (StringRef text : texts.take_front(maxSteps)) {
    auto [name, digits] = text.split(':');
    std::optional<Feature> feature = featureNamed(name);
    if (uint32_t seed = 0;
        feature && isStep(*feature) && !digits.getAsInteger(10, seed))
      steps.push_back({*feature, seed});
  }
  return steps;
}

FeatureSet Recipe::features() const {
  FeatureSet all = traits;
  for (const Step &step : steps)
    if (step.feature != Feature::End)
      all.insert(step.feature);
  return all;
}

void Recipe::drop(Feature feature) {
  traits.erase(feature);
  std::erase_if(steps,
                [&](const Step &step) { return step.feature == feature; });
}

Swarm Swarm::draw(std::string target, Random &random) {
  Swarm swarm{std::move(target)};
  bool isGluon = random.below(100) < rowOf(Feature::Gluon).weight;
  size_t percentOfSteps = random.pick({15, 25, 25, 40, 70});
  for (const FeatureRow &row : featureRows) {
    // The steps that only Gluon has are what its kernels are there for.
    size_t percent = !row.isStep                         ? row.weight
                     : row.languages == Languages::Gluon ? 50
                                                         : percentOfSteps;
    if (row.feature == Feature::Gluon
            ? isGluon
            : isInLanguage(row.feature, isGluon) && random.below(100) < percent)
      swarm.features.insert(row.feature);
  }
  return swarm;
}

Recipe Swarm::drawRecipe(Random &random) const {
  Recipe recipe{target, drawSeed(random)};
  for (Feature feature : features)
    if (!isStep(feature))
      recipe.traits.insert(feature);
  size_t depth = 0;
  for (size_t left = 2 + random.below(maxDrawnSteps - 1); left > 0; --left) {
    if (depth > 0 && random.oneIn(5)) {
      recipe.steps.push_back({Feature::End, drawSeed(random)});
      --depth;
    }
    recipe.steps.push_back(drawStep(features, random));
    depth += opensBlock(recipe.steps.back().feature) ? 1 : 0;
  }
  recipe.steps.resize(std::min(recipe.steps.size(), maxSteps));
  return recipe;
}

Recipe Swarm::mutate(Recipe recipe, const Recipe &donor, Random &random) const {
  std::vector<Recipe::Step> &steps = recipe.steps;
  for (size_t edits = 1 + random.below(3); edits > 0; --edits) {
    if (steps.empty())
      steps.push_back({Feature::Load});
    auto at =
        steps.begin() + static_cast<ptrdiff_t>(random.below(steps.size()));
    switch (random.below(9)) {
    case 0:
      recipe.tuning = drawSeed(random);
      break;
    case 1:
      if (Feature feature = random.pick(featureRows).feature;
          !isStep(feature) && feature != Feature::Gluon &&
          !recipe.traits.erase(feature))
        recipe.traits.insert(feature);
      break;
    case 2:
      steps.erase(at);
      break;
    case 3:
    case 4:
      at->seed = drawSeed(random);
      break;
    case 5:
      if (!donor.steps.empty()) {
        ArrayRef<Recipe::Step> part =
            ArrayRef(donor.steps).drop_front(random.below(donor.steps.size()));
        part = part.take_front(1 + random.below(3));
        steps.insert(at, part.begin(), part.end());
      }
      break;
    case 6:
      steps.push_back(drawStep(features, random));
      break;
    default:
      steps.insert(at, drawStep(features, random));
    }
  }
  while (steps.size() > maxSteps)
    steps.erase(steps.begin() +
                static_cast<ptrdiff_t>(random.below(steps.size())));
  return recipe;
}

} // namespace trireduce
