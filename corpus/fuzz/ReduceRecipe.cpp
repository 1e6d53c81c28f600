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
    EditList<Edit> (*findEdits)(const Recipe &);
  };

  static EditList<Edit> dropSteps(const Recipe &from) {
    EditList<Edit> edits;
    // From the back, no edit moves the step of a later one.
    for (auto index = std::ssize(from.steps); index-- > 0;)
      edits.batched.emplace_back([index](Recipe &recipe) {
        recipe.steps.erase(recipe.steps.begin() + index);
      });
    return edits;
  }

  static EditList<Edit> dropTraits(const Recipe &from) {
    EditList<Edit> edits;
    for (Feature trait : from.traits)
      edits.batched.emplace_back(
          [trait](Recipe &recipe) { recipe.traits.erase(trait); });
    return edits;
  }

  static ArrayRef<Move> moves() {
    static const Move table[] = {{"drop-steps", MoveStage::Parts, dropSteps},
                                 {"drop-traits", MoveStage::Parts, dropTraits}};
    return table;
  }
  static EditList<Edit> findEdits(const Move &move, const Recipe &from) {
    return move.findEdits(from);
  }
  static Recipe apply(Recipe recipe, ArrayRef<Edit> edits) {
    for (const Edit &edit : edits)
      edit(recipe);
    return recipe;
  }
  static size_t sizeOf(const Recipe &recipe) {
    return recipe.steps.size() + recipe.traits.size();
  }
  TestCase render(const Recipe &recipe) const {
    return KernelJudge::testCaseOf(GeneratedKernel::of(recipe, chosen), depth);
  }
  static void normalize(Recipe & /*recipe*/) {}

  const CompileSettings &chosen;
  Depth depth;
};

class SameSignature : public Oracle {
public:
  SameSignature(const FailedRecipe &failed, const KernelJudge &kernels,
                const Limits &limits)
      : signature(failed.judgement.signature()), depth(failed.depth()),
        kernels(kernels), limits(limits) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override {
    auto judgement = kernels.judge(
        candidate, {depth, {limits.seconds, limits.megabytes, cancelled}});
    if (!judgement)
      return judgement.takeError();
    return Verdict{judgement->failure && judgement->signature() == signature,
                   judgement->failure};
  }
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return judge(result, cancelled);
  }
  double timeLimit() const override { return limits.seconds; }

private:
  const std::string signature;
  const Depth depth;
  const KernelJudge &kernels;
  const Limits &limits;
};

} // namespace

Depth FailedRecipe::depth() const {
  const Failure &failure = judgement.failure;
  if (judgement.device)
    return Depth::Results;
  if (failure.stage.empty() || failure.stage == frontEndStage)
    return Depth::FrontEnd;
  if (failure.stage == "ttir" || failure.stage == "ttgir")
    return Depth::Layouts;
  return isCodegenStage(failure.pass) ? Depth::Binary : Depth::Lowering;
}

Expected<Recipe> reduceRecipe(const FailedRecipe &failed,
                              const KernelJudge &judge,
                              const RecipeReductionSettings &settings) {
  SameSignature oracle(failed, judge, settings.limits);
  RecipeDomain domain{settings.chosen, failed.depth()};
  Observer silent;
  Trials trials(oracle, settings.jobs, {settings.shouldStop});
  Recipe least = Search(domain, trials, silent).run(failed.recipe);
  if (Error error = unlessInterrupted(trials.error()))
    return error;
  return least;
}

} // namespace trireduce
