#include "corpus/fuzz/ReduceRecipe.h"

#include "reducer/search/Search.h"

namespace trireduce {
namespace {

/// Recipes, as a domain of the search.
struct RecipeDomain {
  using State = Recipe;
  using Edit = std::function<void(Recipe &)>;
  struct Move {
    StringRef name;
    MoveStage stage;
    EditList<Edit> (RecipeDomain::*findEdits)(const Recipe &) const;
  };

  // NOLINTBEGIN(readability-convert-member-functions-to-static)
  EditList<Edit> dropSteps(const Recipe &from) const {
    EditList<Edit> edits;
    // From the back, no edit moves the step of a later one.
    for (auto index = std::ssize(from.steps); index-- > 0;)
      edits.batched.emplace_back([index](Recipe &recipe) {
        recipe.steps.erase(recipe.steps.begin() + index);
      });
    return edits;
  }

  EditList<Edit> dropTraits(const Recipe &from) const {
    EditList<Edit> edits;
    for (Feature trait : from.traits)
      edits.batched.emplace_back(
          [trait](Recipe &recipe) { recipe.traits.erase(trait); });
    return edits;
  }
  // NOLINTEND(readability-convert-member-functions-to-static)

  /// Writing a kernel costs far less than a trial, so of many other seeds for a
  /// step, only those with the shortest text are tried. A script that goes on
  /// to the reducer of Python needs none of this.
  EditList<Edit> reseedSteps(const Recipe &from) const {
    constexpr uint32_t seedsWritten = 40, seedsTried = 4;
    EditList<Edit> edits;
    for (size_t index = 0; isLastReduction && index < from.steps.size();
         ++index) {
      std::multimap<size_t, Edit> byLength;
      for (uint32_t seed = 0; seed < seedsWritten; ++seed) {
        Edit edit = [index, seed](Recipe &recipe) {
          recipe.steps[index].seed = seed;
        };
        byLength.emplace(lengthOf(apply(from, edit)), edit);
      }
      for (const auto &[length, edit] : llvm::make_range(
               byLength.begin(), std::next(byLength.begin(), seedsTried)))
        edits.alone.push_back(edit);
    }
    return edits;
  }

  static ArrayRef<Move> moves() {
    static const Move table[] = {
        {"drop-steps", MoveStage::Bulk, &RecipeDomain::dropSteps},
        {"drop-traits", MoveStage::Bulk, &RecipeDomain::dropTraits},
        {"reseed-steps", MoveStage::Parts, &RecipeDomain::reseedSteps}};
    return table;
  }
  EditList<Edit> findEdits(const Move &move, const Recipe &from) const {
    return (this->*move.findEdits)(from);
  }
  static Recipe apply(Recipe recipe, ArrayRef<Edit> edits) {
    for (const Edit &edit : edits)
      edit(recipe);
    return recipe;
  }
  size_t lengthOf(const Recipe &recipe) const {
    GeneratedKernel kernel = GeneratedKernel::of(recipe, chosen);
    return kernel.definitions.size() + kernel.body.size();
  }
  auto sizeOf(const Recipe &recipe) const {
    return std::pair(recipe.steps.size() + recipe.traits.size(),
                     lengthOf(recipe));
  }
  TestCase render(const Recipe &recipe) const {
    return KernelJudge::testCaseOf(GeneratedKernel::of(recipe, chosen), depth);
  }
  static void normalize(Recipe & /*recipe*/) {}

  const CompileSettings &chosen;
  Depth depth;
  bool isLastReduction;
};

class FailsAlike : public Oracle {
public:
  FailsAlike(const JudgedRecipe &failed, const KernelJudge &kernels,
             const Limits &limits)
      : failed(failed), kernels(kernels), limits(limits) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override {
    auto judgement = kernels.judge(
        candidate, {.depth = failed.depth(),
                    .limits = {limits.seconds, limits.megabytes, cancelled},
                    .knownDevice = failed.judgement.device});
    if (!judgement)
      return judgement.takeError();
    return Verdict{judgement->failure.isSameAs(failed.judgement.failure),
                   judgement->failure};
  }
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return judge(result, cancelled);
  }
  double timeLimit() const override { return limits.seconds; }

private:
  const JudgedRecipe &failed;
  const KernelJudge &kernels;
  const Limits &limits;
};

} // namespace

Depth JudgedRecipe::depth() const {
  const Failure &failure = judgement.failure;
  if (judgement.device)
    return Depth::Results;
  if (failure.stage.empty() || failure.stage == frontEndStage)
    return Depth::FrontEnd;
  if (failure.stage == "ttir" || failure.stage == "ttgir")
    return Depth::Layouts;
  return isCodegenStage(failure.pass) ? Depth::Binary : Depth::Lowering;
}

Expected<Recipe> reduceRecipe(const JudgedRecipe &failed,
                              const KernelJudge &judge,
                              const RecipeReductionSettings &settings) {
  FailsAlike oracle(failed, judge, settings.limits);
  RecipeDomain domain{settings.chosen, failed.depth(),
                      failed.judgement.needsValidKernel()};
  Observer silent;
  Trials trials(oracle, settings.jobs, {settings.shouldStop});
  Recipe least = Search(domain, trials, silent).run(failed.recipe);
  if (Error error = trials.error())
    return error;
  return least;
}

} // namespace trireduce
