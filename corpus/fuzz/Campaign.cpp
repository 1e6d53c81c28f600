#include "corpus/fuzz/Campaign.h"

#include "corpus/fuzz/Fuzzer.h"
#include "corpus/triage/InputFiles.h"
#include "corpus/triage/Intake.h"
#include "pipeline/input/Consent.h"
#include "pipeline/input/ReadInput.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

constexpr double trialSeconds = 10, progressSeconds = 10;
constexpr size_t maxRefusedRounds = 100;

class Campaign {
public:
  Campaign(const FuzzRequest &request, Observer &observer)
      : request(request), settings(request.batch), setup(settings.setup),
        observer(observer), unread(observer),
        compilers(CompilerCache::Workload::OneInput, observer) {}

  Expected<FuzzResult> run() {
    if (Error error = readSeeds())
      return error;
    CompilerChoice choice = settings.compilers.at(0);
    choice.allowUnregistered |= seeds[0].allowsUnregistered;
    Expected<Compiler &> compiler = compilers.get(
        choice, seeds[0].reproducer,
        isEmulator(setup.device) && seeds[0].reproducer.needsTriton()
            ? CompileStage::Codegen
            : CompileStage::Passes);
    if (!compiler)
      return compiler.takeError();
    compilerName = compiler->info().name;
    BatchObserver ofMutants(observer, "a mutant");
    std::unique_ptr<Detector> detector;
    if (setup.oracle && runsProgram(setup.oracle->stage))
      if (Error error =
              setup.oracle
                  ->createDetector({*compiler, setup.oracle->stage, ofMutants,
                                    "a mutant", setup.limits, setup.device,
                                    setup.seed})
                  .moveInto(detector))
        return error;
    Fuzzer fuzzer(*compiler,
                  {request.targets,
                   setup.settings.options,
                   request.shufflesPasses,
                   setup.seed,
                   {setup.limits.seconds.value_or(trialSeconds),
                    setup.limits.megabytes, [this] { return isOver(); }},
                   detector.get(),
                   isEmulator(setup.device)});
    if (Error error = addSeeds(*compiler, fuzzer))
      return error;
    auto intake = Intake::open(request.store, settings, compilers, observer);
    if (!intake)
      return intake.takeError();

    auto numberOf = [&](size_t index) {
      return index * settings.shard.count + settings.shard.index - 1;
    };
    if (Error error = unlessInterrupted(forEachInOrder(
            settings.jobs,
            [&](size_t index) {
              return !isOver() && (!request.maxRounds ||
                                   numberOf(index) < *request.maxRounds);
            },
            [&](size_t index) { return fuzzer.run(numberOf(index)); },
            [&](Fuzzer::Round &round) { return take(round, *intake); })))
      return error;
    showProgress();
    if (counts.made == 0 && !refusals.empty())
      return badInput("no round could run. See the warnings above.");
    auto summary = publish(intake->store, request.store, observer,
                           std::move(unread.entries));
    if (!summary)
      return summary.takeError();
    if (intake->shortage)
      return withContext("some failures were not stored",
                         intake->shortage->toError());
    return FuzzResult{std::move(*summary), counts};
  }

private:
  std::optional<double> secondsLeft() const {
    return request.maxSeconds
               ? std::optional(*request.maxSeconds - stopwatch.seconds())
               : std::nullopt;
  }

  bool isOver() const {
    return wasInterrupted() || secondsLeft().value_or(0) < 0;
  }

  void showProgress() {
    shownAt = stopwatch.seconds();
    observer.onProgress(
        llvm::formatv("{0,5:F0} s  {1} ({2:F0}/s), {3} failed in {4}", shownAt,
                      countOf(counts.valid, "valid input"),
                      static_cast<double>(counts.valid) / shownAt,
                      counts.failed, countOf(buckets.size(), "bucket")));
  }

  /// In a folder, it takes only the files that are named like IR.
  Error readSeeds() {
    auto files = inputFiles(request.seedPaths, request.store, Shard(), unread);
    if (!files)
      return files.takeError();
    for (StringRef path : *files) {
      if (!llvm::is_contained(request.seedPaths, path) &&
          !path.ends_with(".mlir") && !path.ends_with(".ttir") &&
          !path.ends_with(".ttgir"))
        continue;
      auto input = readInput(path);
      if (input.errorIsA<Interruption>())
        return input.takeError();
      if (!input)
        observer.onWarning(takeReport(input.takeError()).message);
      else if (input->reproducers.empty() || !input->reproducers[0].isWhole())
        observer.onWarning(path + " is no seed: it holds no whole IR");
      else
        seeds.emplace_back(std::move(input->reproducers[0])).origin = path;
    }
    if (seeds.empty())
      return badInput("there are no seeds. Give .ttir, .ttgir or .mlir files "
                      "that compile, or folders of them.");
    std::ranges::stable_partition(seeds, [](const ExtractedReproducer &seed) {
      return isTritonIr(seed.reproducer.ir);
    });
    for (ExtractedReproducer &seed : seeds)
      if (setup.pipeline)
        if (Error error = Pipeline::parse(*setup.pipeline)
                              .moveInto(seed.reproducer.pipeline))
          return withContext("--pipeline", std::move(error));
    return Error::success();
  }

  Error addSeed(Compiler &compiler, Fuzzer &fuzzer,
                const Reproducer &seed) const {
    const CompilerChoice &choice = settings.compilers[0];
    if (isTritonIr(seed.ir) != isTritonIr(seeds[0].reproducer.ir) &&
        choice.opt.empty() && choice.worker.empty())
      return badInput("a run has one compiler, and the other seeds are "
                      "Triton's. Fuzz it in a run of its own.");
    if (seed.pipeline.empty() && !isTritonIr(seed.ir))
      return badInput("it has no pipeline. Give --pipeline.");
    auto resolved = resolve(compiler, seed);
    if (!resolved)
      return resolved.takeError();
    if (!resolved->unknownPasses.empty())
      return asRejection(missing(resolved->describeUnknownPasses(compiler)));
    if (!setup.trustsPassOptions) {
      // What the user wrote on the command line has their consent.
      auto effect = findSideEffect(
          compiler,
          seed.withPipeline(setup.pipeline ? Pipeline() : resolved->pipeline));
      if (!effect)
        return effect.takeError();
      if (*effect)
        return needsConsent(**effect);
    }
    return fuzzer.addSeed(seed.withPipeline(resolved->pipeline));
  }

  Error addSeeds(Compiler &compiler, Fuzzer &fuzzer) {
    size_t refused = 0;
    for (const ExtractedReproducer &seed : seeds)
      if (Error error = addSeed(compiler, fuzzer, seed.reproducer)) {
        ErrorReport why = takeReport(std::move(error));
        if (why.code == ExitCode::Interrupted && !wasInterrupted())
          why.message = "the time ended before it was read";
        else if (isMachinesFault(why) || why.code == ExitCode::Interrupted)
          return why.toError();
        observer.onWarning(seed.origin + " is no seed: " + why.message);
        ++refused;
      }
    if (refused == seeds.size())
      return badInput(
          "none of the seeds can be used. Give IR that this compiler reads.");
    return Error::success();
  }

  Error take(Fuzzer::Round &round, Intake &intake) {
    // One target may refuse an option that the others take.
    if (round.error && !isOver()) {
      if (round.error->code != ExitCode::BadInput ||
          (counts.made == 0 && counts.rounds >= maxRefusedRounds))
        return round.error->toError();
      if (refusals.insert(round.error->message).second)
        observer.onWarning("some rounds are skipped: " + round.error->message);
    }
    counts.made += round.made;
    counts.valid += round.valid;
    counts.failed += round.failures.size();
    for (const std::string &reason : round.uncompared)
      observer.onDetail("Round " + Twine(round.number) +
                        ": a mutant's results are not compared: " + reason);
    // The mutants of a round are close kin, so one of each way to fail will do.
    std::set<std::string> ways;
    for (auto &[reproducer, failure] : round.failures)
      if (ways.insert(Problem::of(failure).bucket()).second)
        if (Error error =
                record(std::move(reproducer), failure, round.number, intake))
          return error;
    ++counts.rounds;
    if (stopwatch.seconds() - shownAt > progressSeconds)
      showProgress();
    return Error::success();
  }

  /// Returns the setup under which a mutant shows `failure` again. The mutant
  /// has its own pipeline, which was judged with its seed.
  Setup setupFor(const Failure &failure) const {
    Setup own{.settings = setup.settings,
              .trustsPassOptions = true,
              .oracle = failure.isMiscompile()
                            ? setup.oracle
                            : &oracleFor(OracleStage::Passes),
              .device = failure.isMiscompile() ? setup.device : DeviceKind::Cpu,
              .seed = setup.seed,
              .limits = setup.limits};
    if (failure.kind == Failure::Kind::Hang)
      own.limits.seconds = setup.limits.seconds.value_or(trialSeconds);
    return own;
  }

  Error record(Reproducer mutant, const Failure &failure, uint64_t round,
               Intake &intake) {
    std::string text = mutant.str(),
                name = llvm::formatv("fuzz --seed {0}, round {1}", setup.seed,
                                     round);
    InputKey key{shortHash(text + settings.conditions(), 16),
                 shortHash(text + compilerName + settings.fingerprint(), 16)};
    Intake::Result added{.isDone = false};
    if (!isOver()) {
      TriagedInput input{{name, {{{std::move(mutant)}}}}};
      input.replay(settings.compilers, setupFor(failure), compilers, observer);
      for (const BatchReplay &replay : input.replays)
        if (replay.error && !isOver())
          unread.add(
              {name, name + " is not replayed: " + replay.error->message});
      if (Error error = intake.add(input, key, secondsLeft()).moveInto(added))
        return error;
    }
    if (added.buckets.empty() && !added.isDone && !intake.shortage)
      unread.add({name, "the run ended before a failure of round " +
                            std::to_string(round) + " was stored: " +
                            printable(failure.headline(), 160)});
    if (!added.buckets.empty() && buckets.insert(added.bucket()).second)
      observer.onProgress("Found " + added.bucket() + ": " +
                          printable(failure.headline(), 160));
    return Error::success();
  }

  const FuzzRequest &request;
  const BatchSettings &settings;
  const Setup &setup;
  Observer &observer;
  const Stopwatch stopwatch;
  UnreadList unread;
  CompilerCache compilers;
  std::vector<ExtractedReproducer> seeds;
  /// The buckets that this run has added to.
  std::set<std::string> buckets;
  /// Why rounds were skipped.
  std::set<std::string> refusals;
  std::string compilerName;
  FuzzCounts counts;
  double shownAt = 0;
};

} // namespace

bool canFuzzWith(const OracleKind &oracle) {
  return oracle.stage == OracleStage::Passes ||
         oracle.stage == OracleStage::Comparison;
}

Expected<FuzzResult> fuzz(const FuzzRequest &request, Observer &observer) {
  if (const OracleKind *oracle = request.batch.setup.oracle;
      oracle && !canFuzzWith(*oracle))
    return badInput("the fuzzer cannot use the oracle " + oracle->name + ".");
  if (Error error = request.batch.setup.check())
    return error;
  return Campaign(request, observer).run();
}

} // namespace trireduce
