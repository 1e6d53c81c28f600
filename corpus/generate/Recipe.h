#ifndef TRI_REDUCE_CORPUS_GENERATE_RECIPE_H
#define TRI_REDUCE_CORPUS_GENERATE_RECIPE_H

#include "support/Random.h"
#include "support/Strings.h"

#include <optional>
#include <set>

namespace trireduce {

/// A row of Features.def.
enum class Feature : uint8_t {
#define TRI_REDUCE_STEP(id, ...) id,
#define TRI_REDUCE_TRAIT(id, ...) id,
#include "corpus/generate/Features.def"
};

using FeatureSet = std::set<Feature>;

StringRef nameOf(Feature feature);
std::vector<std::string> namesOf(const FeatureSet &features);
/// Leaves out the names that only another release knows.
FeatureSet featuresNamed(ArrayRef<std::string> names);
bool isStep(Feature feature);
/// Returns whether Gluon has the feature, or else whether Triton's own language
/// does.
bool isInLanguage(Feature feature, bool isGluon);

/// All the choices that make a kernel. Every recipe gives a valid kernel, so
/// any edit of one does too.
struct Recipe {
  struct Step {
    Feature feature;
    /// It decides the step's own choices, so that an edit of one step leaves
    /// the others much as they were.
    uint32_t seed = 0;
  };

  /// Returns texts such as "load:17".
  std::vector<std::string> spellSteps() const;
  /// Leaves out the steps that only another release knows.
  static std::vector<Step> parseSteps(ArrayRef<std::string> texts);

  /// Returns its traits, and the features of its steps.
  FeatureSet features() const;
  /// Removes the trait, or each step of that feature.
  void drop(Feature feature);

  std::string target;
  /// It decides the tile sizes and the compile options.
  uint32_t tuning = 0;
  FeatureSet traits;
  std::vector<Step> steps;
};

/// The features that one round has on. With few of them, a bug that a common
/// feature triggers does not hide those of the others, and each gets used often
/// enough to meet itself (Groce et al., "Swarm Testing", 2012).
struct Swarm {
  static Swarm draw(std::string target, Random &random);

  Recipe drawRecipe(Random &random) const;
  /// Returns `recipe` with a few edits. They may bring in features of the
  /// swarm, and steps of `donor`.
  Recipe mutate(Recipe recipe, const Recipe &donor, Random &random) const;

  std::string target;
  FeatureSet features;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_GENERATE_RECIPE_H
