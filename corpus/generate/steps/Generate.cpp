/// Implements `GeneratedKernel::of`, which takes the steps of a recipe.

#include "corpus/generate/steps/Steps.h"

namespace trireduce {
namespace {

void take(Feature step, generate::Builder &builder) {
  switch (step) {
#define TRI_REDUCE_STEP(id, ...)                                               \
  case Feature::id:                                                            \
    return generate::add##id(builder);
#include "corpus/generate/Features.def"
  default:
    assertInvariant(false, "a recipe's steps are no traits");
  }
}

} // namespace

GeneratedKernel GeneratedKernel::of(const Recipe &recipe,
                                    const CompileSettings &chosen) {
  generate::Builder builder(recipe, chosen);
  for (const Recipe::Step &step : recipe.steps) {
    builder.random = Random(step.seed);
    if (isInLanguage(step.feature, builder.isGluon) && !builder.isFull())
      take(step.feature, builder);
  }
  builder.random = Random(recipe.tuning);
  while (builder.blocks.size() > 1)
    generate::addEnd(builder);
  generate::useLeftovers(builder);
  return builder.finish();
}

} // namespace trireduce
