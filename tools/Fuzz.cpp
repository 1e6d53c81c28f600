/// `tri-reduce fuzz`.

#include "corpus/fuzz/Fuzzer.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"
#include "tools/Devices.h"
#include "tools/Intake.h"
#include "tools/Output.h"
#include "tools/Paths.h"
#include "tools/Publish.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

constexpr double trialSeconds = 10, progressSeconds = 10;
constexpr size_t maxRefusedRounds = 100;

class Campaign {
public:
  explicit Campaign(const Options &options) : options(options) {}

  Expected<ExitCode> run() {
    if (Error error = readSeeds())
      return error;
    Expected<Compiler &> compiler =
        compilers.get(options, options.python(), seeds[0]);
    if (!compiler)
      return compiler.takeError();
    version = compiler->info().name;
    auto devices = options.runsProgram() ? Devices::open(options, *compiler, "")
                                         : Devices();
    if (!devices)
      return devices.takeError();
    Fuzzer fuzzer(*compiler, {options.targets,
                              options.target.options,
                              options.shufflePasses,
                              options.seed,
                              {options.timeout.value_or(trialSeconds),
                               options.megabytes, [this] { return isOver(); }},
                              devices->examiner.get()});
    size_t refused = 0;
    for (const ExtractedReproducer &seed : seeds)
      if (Error error = addSeed(fuzzer, seed.reproducer)) {
        printWarning(seed.origin +
                     " is no seed: " + takeReport(std::move(error)).message);
        ++refused;
      }
    if (refused == seeds.size())
      return badInput(
          "none of the seeds can be used. Give IR that this compiler reads.");
    auto intake = Intake::open(options, compilers);
    if (!intake)
      return intake.takeError();

    auto numberOf = [&](size_t index) {
      return index * options.shard.count + options.shard.index - 1;
    };
    if (Error error = forEachInOrder(
            options.jobs,
            [&](size_t index) {
              return !isOver() && numberOf(index) < options.rounds;
            },
            [&](size_t index) { return fuzzer.run(numberOf(index)); },
            [&](Fuzzer::Round &round) { return take(round, *intake); })) {
      if (!wasInterrupted())
        return error;
      llvm::consumeError(std::move(error));
    }
    printProgress(options, status());
    if (made == 0 && !refusals.empty())
      return badInput("no round could run. See the warnings above.");
    return finish(options, intake->store,
                  {.code = Session::exitCode(),
                   .keys = json::Object{{"seed", options.seed},
                                        {"rounds", rounds},
                                        {"tried", valid},
                                        {"invalid", made - valid},
                                        {"failed", failed}}});
  }

private:
  bool isOver() const {
    return wasInterrupted() ||
           (options.maxTime && stopwatch.seconds() > *options.maxTime);
  }

  std::string status() const {
    return llvm::formatv("{0,5:F0} s  {1} ({2:F0}/s), {3} failed in {4}",
                         stopwatch.seconds(), countOf(valid, "valid input"),
                         static_cast<double>(valid) / stopwatch.seconds(),
                         failed, countOf(found.size(), "bucket"));
  }

  Error addSeed(Fuzzer &fuzzer, const Reproducer &seed) const {
    if (isTritonIr(seed.ir) != isTritonIr(seeds[0].reproducer.ir) &&
        options.opt.empty() && options.worker.empty())
      return badInput("a run has one compiler, and the other seeds are "
                      "Triton's. Fuzz it in a run of its own.");
    if (Error error = checkConsent(options, seed))
      return error;
    return fuzzer.addSeed(seed);
  }

  /// In a folder, only the files that are named like IR.
  Error readSeeds() {
    auto files = filesIn(options, /*sharded=*/false);
    if (!files)
      return files.takeError();
    for (StringRef path : *files) {
      if (!llvm::is_contained(options.paths, path) &&
          !path.ends_with(".mlir") && !path.ends_with(".ttir") &&
          !path.ends_with(".ttgir"))
        continue;
      auto input = readInput(path);
      if (!input)
        printWarning(takeReport(input.takeError()).message);
      else if (!input->found.empty() && input->found[0].isWhole())
        seeds.emplace_back(std::move(input->found[0])).origin = path;
    }
    if (seeds.empty())
      return badInput("there are no seeds. Give .ttir, .ttgir or .mlir files "
                      "that compile, or folders of them.");
    std::ranges::stable_partition(seeds, [](const ExtractedReproducer &seed) {
      return isTritonIr(seed.reproducer.ir);
    });
    for (ExtractedReproducer &seed : seeds)
      if (options.pipeline)
        if (Error error = Pipeline::parse(*options.pipeline)
                              .moveInto(seed.reproducer.pipeline))
          return withContext("--pipeline", std::move(error));
    return Error::success();
  }

  Error take(Fuzzer::Round &round, Intake &intake) {
    // One target may refuse an option that the others take.
    if (round.error && !isOver()) {
      if (round.error->code != ExitCode::BadInput ||
          (made == 0 && rounds >= maxRefusedRounds))
        return round.error->toError();
      if (refusals.insert(round.error->message).second)
        printWarning("some rounds are skipped: " + round.error->message);
    }
    made += round.made;
    valid += round.valid;
    failed += round.failures.size();
    // The mutants of a round are close kin, so one of each way to fail will do.
    std::set<std::string> ways;
    for (auto &[reproducer, failure] : round.failures)
      if (ways.insert(Problem::of(failure).bucket()).second)
        if (Error error =
                record(std::move(reproducer), failure, round.number, intake))
          return error;
    ++rounds;
    if (stopwatch.seconds() - shownAt > progressSeconds) {
      shownAt = stopwatch.seconds();
      printProgress(options, status());
    }
    return Error::success();
  }

  Error record(Reproducer reproducer, const Failure &failure, uint64_t round,
               Intake &intake) {
    std::string key =
        shortHash(reproducer.str() + version + mannerOf(options), 16);
    if (isOver() || intake.store.findSighting(key))
      return Error::success();
    Loaded loaded{options, {{{std::move(reproducer)}}}};
    loaded.options.input =
        llvm::formatv("fuzz --seed {0}, round {1}", options.seed, round);
    loaded.options.pipeline.reset();
    loaded.options.trustsOptions = true;
    loaded.options.timeout =
        options.timeout || failure.kind != Failure::Kind::Hang ? options.timeout
                                                               : trialSeconds;
    loaded.options.oracle =
        failure.kind == Failure::Kind::WrongResult ? "miscompile" : "crash";
    if (options.maxTime)
      loaded.options.maxTime = *options.maxTime - stopwatch.seconds();
    auto bucket = intake.add(Triaged::of(std::move(loaded), compilers), key);
    if (bucket && *bucket != "none" && found.insert(*bucket).second)
      printProgress(options, "Found " + *bucket + ": " +
                                 printable(failure.headline(), 160));
    return bucket.takeError();
  }

  const Options &options;
  const Stopwatch stopwatch;
  Compilers compilers;
  std::vector<ExtractedReproducer> seeds;
  /// The buckets that this run has added to.
  std::set<std::string> found;
  /// Why rounds were skipped.
  std::set<std::string> refusals;
  std::string version;
  size_t rounds = 0, made = 0, valid = 0, failed = 0;
  double shownAt = 0;
};

} // namespace

Expected<ExitCode> fuzzCommand(const Options &options) {
  return Campaign(options).run();
}

} // namespace trireduce
