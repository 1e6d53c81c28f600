/// The strategy that generates Python kernels: what a round tries, and what
/// comes of each way in which a kernel ends.

#include "corpus/fuzz/Avoidance.h"
#include "corpus/fuzz/ReduceRecipe.h"
#include "corpus/fuzz/StoreKernel.h"
#include "corpus/fuzz/Strategy.h"
#include "oracles/devices/simt/Targets.h"
#include "pipeline/backends/ForkServer.h"

namespace trireduce {
namespace {

constexpr size_t kernelsPerRound = 12, mutantsPerParent = 4;
/// An outcome that is no bug is worth finding the trigger of once it has come
/// this often.
constexpr size_t hitsToLearnFrom = 4;

constexpr size_t roundsToDryUp = 15;
/// A kernel hangs only if it outlasts this many time limits.
constexpr double patienceForHangs = 3;

/// Those that have passes of their own are listed twice.
constexpr const char *defaultTargets[] = {
    "cuda:80",    "cuda:90",     "cuda:90",     "cuda:100",   "cuda:100",
    "cuda:120",   "hip:gfx90a",  "hip:gfx942",  "hip:gfx942", "hip:gfx950",
    "hip:gfx950", "hip:gfx1100", "hip:gfx1200", "hip:gfx1250"};

/// How many rounds of twenty go to each depth, under an oracle.
struct DepthShares {
  size_t layouts, lowering, binary, results;
};

DepthShares sharesUnder(const OracleKind *oracle) {
  if (!oracle)
    return {8, 9, 1, 2};
  return oracle->stage == OracleStage::Passes    ? DepthShares{10, 10, 0, 0}
         : oracle->stage == OracleStage::Codegen ? DepthShares{5, 5, 10, 0}
                                                 : DepthShares{0, 0, 0, 20};
}

Recipe recipeOf(const KeptInput &input) {
  FeatureSet traits = featuresNamed(input.features);
  std::erase_if(traits, isStep);
  return {input.target, static_cast<uint32_t>(input.tuning), std::move(traits),
          Recipe::parseSteps(input.steps)};
}

KeptInput keptInputOf(const Recipe &recipe) {
  return {recipe.target, recipe.tuning, namesOf(recipe.traits),
          recipe.spellSteps()};
}

class Generating : public Strategy {
public:
  Generating(FuzzRun &run, Compiler &triton, KernelJudge judge)
      : run(run), setup(run.settings.setup), triton(triton),
        judge(std::move(judge)) {}

  /// Keeps the targets for which this Triton compiles a plain kernel.
  Error chooseTargets() {
    const std::vector<std::string> &given = run.request.targets;
    targets = given;
    if (given.empty())
      llvm::append_range(targets, defaultTargets);
    for (const std::string &target : std::set(targets.begin(), targets.end())) {
      Recipe plain{.target = target, .steps = {{Feature::Scalar}}};
      auto judgement = judge.judge(testCaseOf(plain, Depth::Binary),
                                   {Depth::Binary, setup.limits.forFirstRun()});
      if (!judgement)
        return judgement.takeError();
      if (!judgement->failure)
        continue;
      std::erase(targets, target);
      run.observer.onWarning(target +
                             " is left out, since no kernel compiles for it: " +
                             printable(judgement->failure.headline(), 200));
    }
    return targets.empty()
               ? badInput(
                     "no target is left. Check --target and --compile-option.")
               : Error::success();
  }

  Compiler &compiler() const override { return triton; }
  bool generates() const override { return true; }
  bool canUse(const KeptInput &input) const override {
    return llvm::is_contained(targets, input.target);
  }

  void begin() override {
    for (const auto &[trigger, bucket] : run.earlierTriggers) {
      avoidance.learn(trigger.signature, featuresNamed(trigger.features));
      buckets[trigger.signature] = bucket;
    }
  }

  Work plan(uint64_t number, Guide *guide) override {
    Random random = run.randomFor(number, "/generate");
    Depth depth = pickDepth(random);
    std::vector<Attempt> attempts;
    while (guide && attempts.size() < kernelsPerRound)
      if (std::optional<Reach> inherited = guide->takeInherited())
        attempts.push_back({recipeOf(inherited->input), inherited->name});
      else
        break;
    if (!attempts.empty())
      depth = std::max(depth, Depth::Lowering);

    std::string target = random.pick(targets);
    // Results say most where the lowered code can be run.
    if (depth == Depth::Results && !isEmulated(target))
      target = random.pick(targets);
    Swarm swarm = Swarm::draw(target, random);
    // Random layouts are where the lowering is most often wrong.
    if (depth == Depth::Results && !swarm.features.contains(Feature::Gluon))
      swarm = Swarm::draw(target, random);
    bool startsFromKept = random.oneIn(2) && guide && guide->pick(random);
    // Bugs come in clusters, so the neighbours of each new one get a round.
    std::optional<Recipe> recent, parent;
    if (attempts.empty() && !unexplored.empty() &&
        depth >= unexplored.front().second) {
      recent = std::move(unexplored.front().first);
      unexplored.pop_front();
    }
    while (attempts.size() < kernelsPerRound) {
      Recipe recipe = swarm.drawRecipe(random);
      if (recent) {
        recipe = swarm.mutate(*recent, recipe, random);
      } else if (startsFromKept) {
        if (!parent || attempts.size() % mutantsPerParent == 0) {
          parent = recipeOf(*guide->pick(random));
          parent->target = random.oneIn(4) ? target : parent->target;
        }
        Recipe donor = recipeOf(*guide->pick(random));
        recipe = swarm.mutate(*parent, donor, random);
      }
      // No device has sanitizers or clusters, and few have the assembly.
      if (depth == Depth::Results)
        for (Feature feature :
             {Feature::Sanitizers, Feature::Clusters, Feature::Assembly})
          recipe.drop(feature);
      if (!recent)
        avoidance.steer(recipe, random);
      attempts.push_back({std::move(recipe)});
    }
    return [this, number, depth, attempts](const Breakpoints *breakpoints) {
      return runRound(number, depth, attempts, breakpoints);
    };
  }

private:
  struct Attempt {
    Recipe recipe;
    /// It is as in `Reach`.
    std::string name;
  };

  Depth pickDepth(Random &random) const {
    auto [layouts, lowering, binary, results] = sharesUnder(setup.oracle);
    // Running costs the most, and gets more rounds once crashes have dried up.
    if (roundsWithoutNews > roundsToDryUp)
      results *= 3;
    size_t choice = random.below(layouts + lowering + binary + results);
    return choice < layouts                       ? Depth::Layouts
           : choice < layouts + lowering          ? Depth::Lowering
           : choice < layouts + lowering + binary ? Depth::Binary
                                                  : Depth::Results;
  }

  GeneratedKernel kernelOf(const Recipe &recipe) const {
    return GeneratedKernel::of(recipe, setup.settings);
  }
  TestCase testCaseOf(const Recipe &recipe, Depth depth) const {
    return KernelJudge::testCaseOf(kernelOf(recipe), depth);
  }

  Round runRound(uint64_t number, Depth depth, ArrayRef<Attempt> attempts,
                 const Breakpoints *breakpoints) {
    Round round;
    WorkerSession session;
    std::vector<FailedRecipe> ended;
    for (const Attempt &attempt : attempts) {
      if (run.isSearchOver())
        break;
      auto judgement = judge.judge(
          testCaseOf(attempt.recipe, depth),
          {depth, run.limits(), Isolation::Warm, breakpoints, &session});
      if (!judgement) {
        round.error = takeReport(judgement.takeError());
        break;
      }
      count(*judgement, round);
      Reach reach{keptInputOf(attempt.recipe),
                  std::exchange(judgement->coverage, {}), attempt.name};
      if (judgement->failure)
        reach.statements.clear();
      if (!reach.statements.empty() || !reach.name.empty())
        round.reaches.push_back(std::move(reach));
      ended.push_back({attempt.recipe, std::move(*judgement)});
    }
    round.storeFailures = [this, number, ended] { return take(ended, number); };
    return round;
  }

  static void count(const Judgement &judgement, Round &round) {
    FuzzCounts &counts = round.counts;
    const Failure &failure = judgement.failure;
    ++counts.made;
    counts.valid += judgement.isInvalid() ? 0 : 1;
    counts.compared += judgement.device ? 1 : 0;
    if (judgement.isInvalid() || isUnsupported(failure)) {
      counts.unsupported += judgement.isInvalid() ? 0 : 1;
      round.details.push_back("a kernel is turned down: " + failure.headline());
    } else if (failure) {
      ++counts.failed;
    } else if (!judgement.shortfall.empty()) {
      round.details.push_back((judgement.device
                                   ? "a kernel is not emulated: "
                                   : "a kernel is not compared: ") +
                              judgement.shortfall);
    }
  }

  Error take(ArrayRef<FailedRecipe> ended, uint64_t round) {
    ++roundsWithoutNews;
    // The kernels of a round are alike, so one of each way to fail will do.
    std::set<std::string> ways;
    for (const FailedRecipe &one : ended) {
      const Judgement &judgement = one.judgement;
      std::string signature = judgement.failure ? judgement.signature() : "";
      if (judgement.isInvalid() || isUnsupported(judgement.failure)) {
        if (Error error = learnRefusal(one, signature))
          return error;
      } else if (judgement.failure && ways.insert(signature).second) {
        if (Error error = store(one, signature, round))
          return error;
      }
      avoidance.observe(one.recipe, signature);
    }
    return Error::success();
  }

  Expected<Recipe> reduce(const FailedRecipe &failed) const {
    Stopwatch stopwatch;
    return reduceRecipe(
        failed, judge, {setup.settings, run.limits(), run.settings.jobs, [&] {
                          return run.isOver() || stopwatch.seconds() >
                                                     run.settings.reduceSeconds;
                        }});
  }

  Error learnRefusal(const FailedRecipe &refused,
                     const std::string &signature) {
    if (++refusals[signature] != hitsToLearnFrom || run.isSearchOver())
      return Error::success();
    auto least = reduce(refused);
    if (least)
      avoidance.learn(signature, least->features());
    return least.takeError();
  }

  Error store(const FailedRecipe &failed, const std::string &signature,
              uint64_t round) {
    FailedKernel whole{kernelOf(failed.recipe), failed.judgement, triton.info(),
                       round};
    if (auto known = buckets.find(signature); known != buckets.end())
      return countIn(known->second, whole, run);
    if (!run.settings.reduces || run.isOver())
      return storeWhole(whole, run);

    Depth depth = failed.depth();
    Limits limits = run.limits();
    limits.cancelled = [this] { return run.isOver(); };
    if (failed.judgement.failure.kind == Failure::Kind::Hang) {
      // A large kernel may only be slow.
      auto longer = judge.judge(testCaseOf(failed.recipe, depth),
                                {depth,
                                 {limits.seconds * patienceForHangs,
                                  limits.megabytes, limits.cancelled}});
      if (!longer || !longer->failure.hitsLimit())
        return unlessInterrupted(longer.takeError());
    }
    auto least = reduce(failed);
    auto judgement = least ? judge.judge(testCaseOf(*least, depth),
                                         {depth, limits, Isolation::Forked})
                           : least.takeError();
    if (!judgement && run.isOver()) {
      // The error only says that the time has ended.
      llvm::consumeError(judgement.takeError());
      return storeWhole(whole, run);
    }
    if (!judgement)
      return judgement.takeError();
    // The least kernel may be wrong through another pass.
    if (judgement->signature() != signature && failed.judgement.device) {
      *least = failed.recipe;
      *judgement = failed.judgement;
    }
    auto stored = judgement->signature() == signature
                      ? storeReduced({kernelOf(*least), std::move(*judgement),
                                      triton.info(), round},
                                     run)
                      : notRepeated("in a new worker, it ends in " +
                                    judgement->failure.headline());
    if (!stored)
      return llvm::handleErrors(stored.takeError(), [&](const Rejection &why) {
        return run.isOver() ? storeWhole(whole, run)
                            : noteUnstored(whole, why.report.message);
      });
    const std::string &bucket = *stored;
    buckets[signature] = bucket;
    if (depth != Depth::Results)
      roundsWithoutNews = 0;
    unexplored.emplace_back(*least, depth);
    avoidance.learn(signature, least->features());
    // A reduction that was cut short is taken up by the next run.
    if (run.isOver())
      return Error::success();
    return run.intake->store.addNote(
        Event::now(bucket, Triggered{signature, namesOf(least->features())}));
  }

  Error noteUnstored(const FailedKernel &failed, StringRef why) {
    std::string origin =
        run.whereaboutsOf(failed.round, /*isGenerated=*/true).origin;
    run.unread.add(
        {origin, origin + " is not stored: " +
                     printable(failed.judgement.failure.headline(), 160) +
                     ", but " + printable(why, 240)});
    return Error::success();
  }

  FuzzRun &run;
  const Setup &setup;
  Compiler &triton;
  const KernelJudge judge;
  std::vector<std::string> targets;
  Avoidance avoidance;
  /// It counts from the last new failure to compile.
  size_t roundsWithoutNews = 0;
  /// The least recipes of new bugs, each with the depth that it fails at.
  std::deque<std::pair<Recipe, Depth>> unexplored;
  /// The bucket of each bug, and how often each refusal has come, by signature.
  std::map<std::string, std::string> buckets;
  std::map<std::string, size_t> refusals;
};

} // namespace

Expected<std::unique_ptr<Strategy>> createGenerating(FuzzRun &run) {
  Expected<Compiler &> triton =
      run.compilers.get(run.settings.compilers.at(0),
                        {.ir = "tt.func @kernel()"}, CompileStage::Codegen);
  if (!triton)
    return triton.takeError();
  if (!triton->info().hasTritonStages)
    return badInput("--generate needs Triton's front end. Give --python rather "
                    "than --opt.");
  run.python = triton->info().path;
  bool runs = sharesUnder(run.settings.setup.oracle).results > 0;
  auto judge = KernelJudge::open(
      *triton,
      runs ? std::optional(run.request.device.value_or(DeviceKind::Simt))
           : std::nullopt,
      run.observer);
  if (!judge)
    return judge.takeError();
  auto strategy = std::make_unique<Generating>(run, *triton, std::move(*judge));
  if (Error error = strategy->chooseTargets())
    return error;
  return strategy;
}

} // namespace trireduce
