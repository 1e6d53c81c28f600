/// The strategy that mutates IR: its seeds, and how its failures are stored.

#include "corpus/fuzz/Fuzzer.h"
#include "corpus/triage/InputFiles.h"
#include "pipeline/input/Consent.h"
#include "pipeline/input/ReadInput.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

class Mutating : public Strategy {
public:
  explicit Mutating(FuzzRun &run)
      : run(run), request(run.request), settings(run.settings),
        setup(settings.setup), observer(run.observer) {}

  Error open() {
    if (Error error = readSeeds())
      return error;
    CompilerChoice choice = settings.compilers.at(0);
    choice.allowUnregistered |= seeds[0].allowsUnregistered;
    Expected<Compiler &> compiler = run.compilers.get(
        choice, seeds[0].reproducer,
        isEmulator(setup.device) && seeds[0].reproducer.needsTriton()
            ? CompileStage::Codegen
            : CompileStage::Passes);
    if (!compiler)
      return compiler.takeError();
    chosen = &*compiler;
    if (setup.oracle && runsProgram(setup.oracle->stage))
      if (Error error =
              setup.oracle
                  ->createDetector({*compiler, setup.oracle->stage, ofMutants,
                                    "a mutant", setup.limits, setup.device,
                                    setup.seed})
                  .moveInto(detector))
        return error;
    fuzzer.emplace(*compiler,
                   Fuzzer::Settings{request.targets, setup.settings.options,
                                    request.shufflesPasses, run.limits(),
                                    detector.get(),
                                    detector && isEmulator(setup.device)});
    return addSeeds();
  }

  Compiler &compiler() const override { return *chosen; }
  bool generates() const override { return false; }
  bool canUse(const KeptInput &input) const override {
    return fuzzer->canStartFrom(input);
  }

  Work plan(uint64_t number, Guide *guide) override {
    std::optional<Reach> start = guide ? guide->takeInherited() : std::nullopt;
    Random random = run.randomFor(number, "/start");
    if (const KeptInput *kept = guide ? guide->pick(random) : nullptr;
        kept && !start && random.oneIn(2))
      start = {*kept};
    return [this, number, start](const Breakpoints *breakpoints) {
      Fuzzer::Failures failures;
      Round round =
          fuzzer->run(run.randomFor(number), start, breakpoints, failures);
      round.storeFailures = [this, number, failures] {
        return store(failures, number);
      };
      return round;
    };
  }

private:
  /// In a folder, it takes only the files that are named like IR.
  Error readSeeds() {
    auto files =
        inputFiles(request.seedPaths, request.store, Shard(), run.unread);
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

  Error addSeed(const Reproducer &seed) {
    Compiler &compiler = *chosen;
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
    return fuzzer->addSeed(seed.withPipeline(resolved->pipeline));
  }

  Error addSeeds() {
    size_t refused = 0;
    for (const ExtractedReproducer &seed : seeds)
      if (Error error = addSeed(seed.reproducer)) {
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

  Error store(const Fuzzer::Failures &failures, uint64_t round) {
    // The mutants of a round are close kin, so one of each way to fail will do.
    std::set<std::string> ways;
    for (const auto &[reproducer, failure] : failures)
      if (ways.insert(Problem::of(failure).bucket()).second)
        if (Error error = record(reproducer, failure, round))
          return error;
    return Error::success();
  }

  Error record(Reproducer mutant, const Failure &failure, uint64_t round) {
    Whereabouts where = run.whereaboutsOf(round, /*isGenerated=*/false);
    std::string text = mutant.str(), name = where.origin;
    InputKey key{
        shortHash(text + settings.conditions(), 16),
        shortHash(text + chosen->info().name + settings.fingerprint(), 16)};
    Intake::Result added{.isDone = false};
    if (!run.isOver()) {
      // The mutant has its own pipeline, which was judged with its seed.
      Setup own = run.setupFor(failure, setup.device);
      own.settings = setup.settings;
      if (!own.oracle)
        own.oracle = &oracleFor(OracleStage::Passes);
      TriagedInput input{{name, {{{std::move(mutant)}}}}};
      input.known = where;
      input.replay(settings.compilers, own, run.compilers, observer);
      for (const BatchReplay &replay : input.replays)
        if (replay.error && !run.isOver())
          run.unread.add(
              {name, name + " is not replayed: " + replay.error->message});
      if (Error error =
              run.intake->add(input, key, run.secondsLeft()).moveInto(added))
        return error;
    }
    if (!added.buckets.empty())
      run.noteFind(added.bucket(), failure);
    else if (!added.isDone && !run.intake->shortage)
      run.noteUnstored(where, failure);
    return Error::success();
  }

  FuzzRun &run;
  const FuzzRequest &request;
  const BatchSettings &settings;
  const Setup &setup;
  Observer &observer;
  BatchObserver ofMutants{observer, "a mutant"};
  std::vector<ExtractedReproducer> seeds;
  Compiler *chosen = nullptr;
  std::unique_ptr<Detector> detector;
  std::optional<Fuzzer> fuzzer;
};

} // namespace

Expected<std::unique_ptr<Strategy>> createMutating(FuzzRun &run) {
  auto strategy = std::make_unique<Mutating>(run);
  if (Error error = strategy->open())
    return error;
  return strategy;
}

} // namespace trireduce
