#include "corpus/fuzz/Fuzzer.h"

#include "corpus/fuzz/Mutator.h"
#include "oracles/run/Examiner.h"
#include "pipeline/Resolve.h"
#include "pipeline/ir/Parser.h"
#include "pipeline/ir/Printer.h"
#include "reducer/ir/Translator.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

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

} // namespace

Error Fuzzer::addSeed(const Reproducer &seed) {
  auto module = Translator(compiler, seed.settings, [&] {
                  return settings.limits;
                }).read(seed.ir);
  if (!module)
    return module.takeError();
  seeds.push_back(seed.withIr(ir::print(*module)));
  return Error::success();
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
           chosen.target == "cuda:100");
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

Expected<Failure> Fuzzer::test(const Reproducer &mutant,
                               const Reproducer &asRun, Round &round) {
  Job job{.input = mutant};
  auto outcome = compiler.run(job, settings.limits);
  // A mutant's verdict decides the next one, so no crash may depend on the
  // worker's past.
  if (outcome && outcome->signal != 0) {
    job.isolation = Isolation::Forked;
    outcome = compiler.run(job, settings.limits);
  }
  if (!outcome)
    return outcome.takeError();
  if (!outcome->passed() || !settings.detector)
    return classify(*outcome);
  // Many mutants are not well defined, and that is no failure of the
  // compiler's.
  auto failure = settings.detector->detect({asRun}, settings.limits);
  if (!failure.errorIsA<Rejection>())
    return failure;
  round.uncompared.push_back(takeReport(failure.takeError()).message);
  return Failure();
}

Error Fuzzer::mutate(Random &random, Round &round) {
  // TTGIR has only the last stage before it, so TTIR gets most of the rounds.
  const Reproducer *seed = &seeds[random.below(seeds.size())];
  for (int retries = 3;
       retries > 0 && seed->pipeline.empty() && !targetOf(seed->ir, {}).empty();
       --retries)
    seed = &seeds[random.below(seeds.size())];
  std::vector<const Reproducer *> donors;
  for (const Reproducer &other : seeds)
    if (targetOf(other.ir, {}) == targetOf(seed->ir, {}))
      donors.push_back(&other);
  ir::Module module, donor;
  Pipeline pipeline;
  if (Error error = ir::parse(seed->ir).moveInto(module))
    return error;
  if (Error error = ir::parse(random.pick(donors)->ir).moveInto(donor))
    return error;
  CompileSettings chosen = settingsFor(*seed, random);
  if (Error error = pipelineFor(*seed, chosen).moveInto(pipeline))
    return error;
  if (settings.detector && isTritonIr(seed->ir))
    pipeline = beforeLowering(pipeline);
  if (settings.shufflesPasses)
    pipeline = shuffled(pipeline, random);

  std::string last = seed->ir;
  for (size_t step = 0;
       step < mutationsPerRound && !settings.limits.cancelled(); ++step) {
    ir::Module next = mutated(module, donor, random);
    Reproducer mutant{ir::print(next), pipeline};
    if (mutant.ir == last)
      continue;
    // The emulator has Triton run its own stages, so that a find needs no
    // passes.
    Reproducer asRun = mutant;
    if (settings.isEmulated) {
      asRun.settings = chosen;
      if (seed->pipeline.empty() && !settings.shufflesPasses)
        asRun.pipeline = {};
    }
    size_t uncompared = round.uncompared.size();
    auto failure = test(mutant, asRun, round);
    if (!failure)
      return failure.takeError();
    if (settings.limits.cancelled())
      break;
    ++round.made;
    round.valid += failure->beforePasses ? 0 : 1;
    if (failure->isInPipeline()) {
      round.failures.emplace_back(failure->isMiscompile() ? asRun : mutant,
                                  *failure);
    } else if (!*failure && round.uncompared.size() == uncompared) {
      module = std::move(next);
      last = std::move(mutant.ir);
    }
  }
  return Error::success();
}

Fuzzer::Round Fuzzer::run(uint64_t number) {
  Random random(llvm::xxh3_64bits(std::to_string(settings.seed) + "/" +
                                  std::to_string(number)));
  Round round{number};
  if (Error error = mutate(random, round))
    round.error = takeReport(std::move(error));
  return round;
}

} // namespace trireduce
