#include "corpus/fuzz/Fuzzer.h"

#include "corpus/fuzz/Mutator.h"
#include "oracles/devices/simt/Targets.h"
#include "oracles/run/Examiner.h"
#include "pipeline/Resolve.h"
#include "pipeline/backends/ForkServer.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"
#include "reducer/ir/Translator.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr size_t mutationsPerRound = 16;

constexpr std::array defaultTargets = {"cuda:80",    "cuda:90",    "cuda:100",
                                       "hip:gfx90a", "hip:gfx942", "hip:gfx950",
                                       "hip:gfx1100"};

Pipeline shuffled(const Pipeline &pipeline, Random &random) {
  std::vector<Pass> passes = pipeline.passes();
  for (size_t swaps = 1 + random.below(4); swaps > 0 && passes.size() > 1;
       --swaps) {
    size_t first = random.below(passes.size());
    std::swap(passes[first],
              passes[std::min(first + 1 + random.below(5), passes.size() - 1)]);
  }
  return pipeline.withPasses(passes);
}

std::string hashOf(const Reproducer &seed) { return shortHash(seed.str(), 16); }

} // namespace

/// A round while it runs.
struct Fuzzer::Series {
  Random random;
  const std::optional<Reach> &start;
  const Breakpoints *breakpoints;
  Failures &failures;
  Round round;
  WorkerSession session;
};

Error Fuzzer::addSeed(const Reproducer &seed) {
  auto module = Translator(compiler, seed.settings, [&] {
                  return settings.limits;
                }).read(seed.ir);
  if (!module)
    return module.takeError();
  seeds.push_back(seed.withIr(ir::print(*module)));
  ancestors[hashOf(seeds.back())] = seeds.size() - 1;
  return Error::success();
}

bool Fuzzer::canStartFrom(const KeptInput &input) const {
  return ancestors.contains(input.ancestor);
}

const Reproducer &Fuzzer::pickSeed(Random &random) const {
  // TTGIR has only the last stage before it, so TTIR gets most of the rounds.
  const Reproducer *seed = &seeds[random.below(seeds.size())];
  for (int retries = 3;
       retries > 0 && seed->pipeline.empty() && !targetOf(seed->ir, {}).empty();
       --retries)
    seed = &seeds[random.below(seeds.size())];
  return *seed;
}

CompileSettings Fuzzer::settingsFor(const Reproducer &seed,
                                    Random &random) const {
  CompileSettings chosen{.target = targetOf(seed.ir, seed.pipeline),
                         .isRecorded = settings.isEmulated};
  if (!seed.pipeline.empty())
    return chosen;
  if (chosen.target.empty()) {
    do
      chosen.target = settings.targets.empty() ? random.pick(defaultTargets)
                                               : random.pick(settings.targets);
    while (settings.targets.empty() && settings.isEmulated &&
           !isEmulated(chosen.target));
    chosen.options = {
        random.pick(
            {"num_warps=1", "num_warps=4", "num_warps=4", "num_warps=8"}),
        random.pick({"num_stages=1", "num_stages=2", "num_stages=3"})};
  }
  llvm::append_range(chosen.options, settings.compileOptions);
  return chosen;
}

Expected<Pipeline> Fuzzer::pipelineFor(const Reproducer &seed,
                                       const CompileSettings &chosen) {
  if (!seed.pipeline.empty())
    return seed.pipeline;
  bool isTtir = targetOf(seed.ir, {}).empty();
  std::string key = chosen.target + " " + llvm::join(chosen.options, " ") +
                    (isTtir ? "" : shortHash(seed.ir, 16));
  std::scoped_lock lock(mutex);
  if (!stages.contains(key)) {
    auto own = compiler.remainingStages({seed.ir, {}, chosen});
    auto resolved = own ? resolve(compiler, seed.withPipeline(own->pipeline))
                        : own.takeError();
    if (!resolved)
      return resolved.takeError();
    stages[key] = resolved->pipeline;
  }
  return stages[key];
}

Expected<bool> Fuzzer::test(const Reproducer &mutant, const Reproducer &asRun,
                            Reach reach, Series &series) {
  Round &round = series.round;
  auto outcome =
      compiler.run({.input = mutant,
                    .breakpoints = series.breakpoints,
                    .session = series.breakpoints ? &series.session : nullptr},
                   settings.limits);
  // A mutant's verdict decides the next one, so no crash may depend on the
  // worker's past.
  if (outcome && outcome->signal != 0)
    outcome = compiler.run({.input = mutant, .isolation = Isolation::Forked},
                           settings.limits);
  if (!outcome)
    return outcome.takeError();
  Failure failure = classify(*outcome);
  bool isCompared = false;
  if (outcome->passed() && settings.detector) {
    auto found = settings.detector->detect({asRun}, settings.limits);
    isCompared = static_cast<bool>(found);
    // Many mutants are not well defined, and that is no failure of the
    // compiler's.
    if (found.errorIsA<Rejection>())
      round.details.push_back("a mutant's results are not compared: " +
                              takeReport(found.takeError()).message);
    else if (Error error = std::move(found).moveInto(failure))
      return error;
  }
  if (settings.limits.cancelled())
    return false;
  ++round.counts.made;
  round.counts.valid += failure.beforePasses ? 0 : 1;
  round.counts.compared += isCompared ? 1 : 0;
  if (failure.isInPipeline() && isUnsupported(failure)) {
    ++round.counts.unsupported;
  } else if (failure.isInPipeline()) {
    ++round.counts.failed;
    series.failures.emplace_back(failure.isMiscompile() ? asRun : mutant,
                                 failure);
  }
  bool isSound = !failure && (isCompared || !settings.detector);
  if (isSound)
    reach.statements = std::move(outcome->coverage);
  if (!reach.statements.empty() || !reach.name.empty())
    round.reaches.push_back(std::move(reach));
  return isSound;
}

Error Fuzzer::mutate(Series &series) {
  Random &random = series.random;
  const std::optional<Reach> &start = series.start;
  const Reproducer &seed =
      start ? seeds[ancestors.at(start->input.ancestor)] : pickSeed(random);
  std::vector<const Reproducer *> donors;
  for (const Reproducer &other : seeds)
    if (targetOf(other.ir, {}) == targetOf(seed.ir, {}))
      donors.push_back(&other);
  std::string last = start ? start->input.ir : seed.ir, ancestor = hashOf(seed);
  ir::Module module, donor;
  Pipeline pipeline;
  if (Error error = ir::parse(last).moveInto(module))
    return withContext("a kept input", std::move(error));
  if (Error error = ir::parse(random.pick(donors)->ir).moveInto(donor))
    return error;
  CompileSettings chosen = settingsFor(seed, random);
  // Its lines were those of its target, if this run has that.
  for (int retries = 30;
       start && retries > 0 && chosen.target != start->input.target; --retries)
    chosen = settingsFor(seed, random);
  if (Error error = pipelineFor(seed, chosen).moveInto(pipeline))
    return error;
  if (settings.detector && isTritonIr(seed.ir))
    pipeline = beforeLowering(pipeline);
  if (settings.shufflesPasses)
    pipeline = shuffled(pipeline, random);

  for (size_t step = 0;
       step < mutationsPerRound && !settings.limits.cancelled(); ++step) {
    bool isInherited = step == 0 && start && !start->name.empty();
    ir::Module next = isInherited ? module : mutated(module, donor, random);
    Reproducer mutant{ir::print(next), pipeline};
    if (mutant.ir == last && !isInherited)
      continue;
    // The emulator has Triton run its own stages, so that a find needs no
    // passes.
    Reproducer asRun = mutant;
    if (settings.isEmulated) {
      asRun.settings = chosen;
      if (seed.pipeline.empty() && !settings.shufflesPasses)
        asRun.pipeline = {};
    }
    auto isSound = test(mutant, asRun,
                        isInherited ? *start
                                    : Reach{{.target = chosen.target,
                                             .ir = mutant.ir,
                                             .ancestor = ancestor}},
                        series);
    if (!isSound)
      return isSound.takeError();
    if (*isSound) {
      module = std::move(next);
      last = std::move(mutant.ir);
    }
  }
  return Error::success();
}

Round Fuzzer::run(const Random &random, const std::optional<Reach> &start,
                  const Breakpoints *breakpoints, Failures &failures) {
  Series series{random, start, breakpoints, failures};
  if (Error error = mutate(series))
    series.round.error = takeReport(std::move(error));
  return std::move(series.round);
}

} // namespace trireduce
