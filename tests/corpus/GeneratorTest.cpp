#include "corpus/fuzz/ReduceRecipe.h"
#include "tests/Testing.h"

namespace trireduce {
namespace {

constexpr Feature allFeatures[] = {
#define TRI_REDUCE_STEP(id, ...) Feature::id,
#define TRI_REDUCE_TRAIT(id, ...) Feature::id,
#include "corpus/generate/Features.def"
};

/// These spell what came after the pinned Triton. The end-to-end tests have
/// them.
const FeatureSet ofLaterReleases = {Feature::BatchedScaledDot,
                                    Feature::AsyncLoad, Feature::SharedGather,
                                    Feature::BulkCopy, Feature::TensorMemory};

std::string scriptOf(const Recipe &recipe) {
  return GeneratedKernel::of(recipe).forCompiling().script;
}

const KernelJudge &judge() {
  static Observer silent;
  static const KernelJudge opened =
      must(KernelJudge::open(compilerFor("tt.func"), DeviceKind::Cpu, silent));
  return opened;
}

Judgement judged(const Recipe &recipe, Depth depth) {
  return must(
      judge().judge(KernelJudge::testCaseOf(GeneratedKernel::of(recipe), depth),
                    {depth, {.seconds = 120}}));
}

/// Returns recipes whose kernels would be other ones without `feature`.
std::vector<Recipe> recipesThatUse(Feature feature, size_t count) {
  std::vector<Recipe> recipes;
  for (uint64_t seed = 0; seed < 5000 && recipes.size() < count; ++seed) {
    Random random(seed);
    Swarm swarm =
        Swarm::draw(random.pick({"cuda:90", "cuda:100", "hip:gfx942"}), random);
    for (Feature other : ofLaterReleases)
      swarm.features.erase(other);
    swarm.features.insert(feature);
    Recipe with = swarm.drawRecipe(random), without = with;
    without.drop(feature);
    if (scriptOf(with) != scriptOf(without))
      recipes.push_back(with);
  }
  return recipes;
}

TEST(Generator, EachFeatureMakesKernelsThatTheFrontEndTakes) {
  for (Feature feature : allFeatures) {
    std::vector<Recipe> recipes = recipesThatUse(feature, 3);
    EXPECT_EQ(recipes.size(), 3U) << nameOf(feature).str() << " has no effect";
    for (const Recipe &recipe : recipes)
      if (!ofLaterReleases.contains(feature)) {
        Judgement judgement = judged(recipe, Depth::FrontEnd);
        // Gluon's verifiers know which layouts the lowering supports.
        EXPECT_TRUE(
            !judgement.failure ||
            (judgement.failure.kind == Failure::Kind::FrontendVerifier &&
             recipe.traits.contains(Feature::Gluon)))
            << judgement.failure.headline() << "\n"
            << scriptOf(recipe);
      }
  }
}

TEST(Generator, NoKernelHasUndefinedBehaviour) {
  size_t compared = 0;
  for (Feature feature : allFeatures) {
    if (ofLaterReleases.contains(feature))
      continue;
    Recipe recipe = recipesThatUse(feature, 1).at(0);
    for (Feature other : {Feature::Sanitizers, Feature::Clusters})
      recipe.drop(other);
    Judgement judgement = judged(recipe, Depth::Results);
    EXPECT_THAT(judgement.shortfall, Not(HasSubstr("not well defined")))
        << scriptOf(recipe);
    compared += judgement.device ? 1 : 0;
  }
  // The others crash this Triton, or have assembly that the CPU lacks.
  EXPECT_GE(4 * compared, 3 * std::size(allFeatures));
}

TEST(Generator, AnyEditOfARecipeKeepsItsValuesWithinTheirTypes) {
  // The builder ends the process at a value that its type does not hold.
  std::set<std::string> scripts;
  constexpr size_t count = 3000;
  Recipe last;
  for (uint64_t seed = 0; seed < count; ++seed) {
    Random random(seed);
    Swarm swarm =
        Swarm::draw(random.pick({"cuda:80", "cuda:100", "hip:gfx942"}), random);
    last = swarm.mutate(swarm.drawRecipe(random), last, random);
    scripts.insert(scriptOf(last));
  }
  EXPECT_GT(10 * scripts.size(), 9 * count);
}

TEST(Generator, SpecializesAsTheJitDoes) {
  using Argument = GeneratedArgument;
  const generate::Element *element = &generate::elementNamed("float16");
  auto buffer = [&](const char *name, Argument::Hidden hidden) {
    return Argument{name, Argument::Kind::Buffer, hidden, 1, element};
  };
  GeneratedKernel kernel{
      .arguments = {buffer("a", Argument::Hidden::Nothing),
                    buffer("b", Argument::Hidden::Alignment),
                    buffer("c", Argument::Hidden::Everything),
                    {.name = "one", .number = 1},
                    {.name = "odd", .number = 3},
                    {.name = "even", .number = 32}},
      .settings = {"hip:gfx942"}};
  EXPECT_THAT(
      kernel.forCompiling().script,
      HasSubstr("'one': 'constexpr', 'odd': 'i32', 'even': 'i32'}, {'one': 1}, "
                "{(0,): [['tt.divisibility', 16], ['tt.pointer_range', 32]], "
                "(1,): [['tt.pointer_range', 32]], "
                "(5,): [['tt.divisibility', 16]]})"));
  EXPECT_EQ(kernel.launch().arguments.size(), 5U);
  EXPECT_THAT(kernel.forLaunching("Triton", {}, {}),
              HasSubstr("@triton.jit(do_not_specialize=['c'], "
                        "do_not_specialize_on_alignment=['b'])"));
}

TEST(Generator, StandsInForTheDriverWhereADescriptorMayAskIt) {
  auto scriptWith = [](const char *body) {
    return GeneratedKernel{.body = body, .settings = {"cuda:90"}}
        .forCompiling()
        .script;
  };
  EXPECT_THAT(scriptWith("    d0.atomic_add([0], x0)\n"),
              HasSubstr("driver.set_active"));
  EXPECT_THAT(scriptWith("    tl.atomic_add(out0, x0)\n"),
              Not(HasSubstr("driver.set_active")));
}

TEST(Recipe, KeepsOnlyWhatAFailureNeedsWithAnyNumberOfJobs) {
  // Triton 3.6.0 fails on pointers of two ranges that meet.
  JudgedRecipe failed;
  for (uint32_t seed = 0; !failed.judgement.failure; ++seed) {
    ASSERT_LT(seed, 100U);
    failed.recipe = {"hip:gfx942",
                     seed,
                     {Feature::Unspecialized, Feature::Halves, Feature::Fp8,
                      Feature::CacheHints, Feature::Unrolling},
                     {{Feature::Scan, seed},
                      {Feature::Math, seed},
                      {Feature::Store, seed},
                      {Feature::PointerFlow, seed}}};
    failed.judgement = judged(failed.recipe, Depth::Layouts);
  }
  for (unsigned jobs : {1, 4}) {
    Recipe least = must(reduceRecipe(
        failed, judge(), {.limits = {.seconds = 120}, .jobs = jobs}));
    EXPECT_THAT(namesOf(least.features()),
                ElementsAre("pointer-flow", "unspecialized"));
  }
}

TEST(Recipe, LeavesOutTheStepsOfAnotherRelease) {
  Recipe recipe{.steps = Recipe::parseSteps(
                    {"load:7", "teleport:1", "gluon:2", "dot:x", "for:9"})};
  EXPECT_THAT(recipe.spellSteps(), ElementsAre("load:7", "for:9"));
}

} // namespace
} // namespace trireduce
