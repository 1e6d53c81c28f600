#include "reducer/driver/ReduceLoaded.h"

#include "oracles/script/ScriptOracle.h"
#include "reducer/driver/PassesOn.h"
#include "reducer/ir/moves/MoveTable.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace trireduce {
namespace {

/// Keeps a file up to date with the best result so far.
class Checkpoint {
public:
  explicit Checkpoint(StringRef path) : path(path) {}

  Error operator()(const TestCase &best) {
    // A launch's arrays can be large, so they are written only now and then.
    constexpr double secondsBetweenLaunches = 2;
    if (isBytecode(best.reproducer.ir) ||
        (best.launch && sinceSaved &&
         sinceSaved->seconds() < secondsBetweenLaunches))
      return Error::success();
    sinceSaved.emplace();
    Error error = best.write(path);
    if (!error)
      return error;
    // The exit code has to stay, since it tells a bad path from a machine that
    // is short of descriptors.
    ErrorReport report = takeReport(std::move(error));
    report.message +=
        " The file holds the last result that could be written, if any.";
    return report.toError();
  }

private:
  std::string path;
  std::optional<Stopwatch> sinceSaved;
};

/// A pass that another one runs, and the passes of a named pipeline, can only
/// be isolated once they stand in the pipeline themselves.
Expected<std::vector<Pipeline>>
equivalentPipelines(const PreparedCase &prepared, const Baseline &baseline) {
  const Reproducer &input = baseline.testCase.reproducer;
  const Failure &failure = baseline.failure;
  const std::optional<Pipeline> &expanded = prepared.resolved.expanded;
  std::vector<Pass> passes = expanded.value_or(input.pipeline).passes();
  auto isOuter = [&](const Pass &pass) {
    return pass.name == failure.outerPass;
  };
  while (expanded && llvm::any_of(passes, isOuter) && !isOuter(passes.back()))
    passes.pop_back();
  std::vector<Pipeline> equivalents;
  std::vector<Pass> inner = passes;
  for (Pass &pass : inner)
    if (isOuter(pass) && failure.pass != failure.outerPass) {
      pass = {failure.pass, {}, pass.anchors};
      equivalents.push_back(input.pipeline.withPasses(inner));
    }
  if (!expanded)
    return equivalents;
  equivalents.push_back(input.pipeline.withPasses(passes));
  // IREE's pipelines print with passes that cannot be asked for by name.
  for (Pipeline &pipeline : equivalents)
    if (auto known = resolve(*prepared.compiler, input.withPipeline(pipeline)))
      pipeline = std::move(known->pipeline);
    else if (Error error = unlessRejected(known.takeError()))
      return error;
  return equivalents;
}

Expected<Baseline> findBaseline(const PreparedCase &prepared,
                                Detector &detector) {
  auto baseline = detector.createOracle(prepared.testCase);
  if (!baseline)
    return baseline.takeError();
  if (!*baseline)
    return makeError(
        ExitCode::Negative,
        detector.explainPassing(prepared.testCase, prepared.resolved));
  return std::move(**baseline);
}

/// Describes the failure as the result shows it, which may name another place
/// in the IR, or other values, than the input's did.
void noteConfirmedFailure(const SearchSettings &search, OracleStage stage,
                          ReduceResult &result) {
  using Kind = Failure::Kind;
  const Failure &confirmed = result.reduction.confirmedFailure;
  std::vector<std::string> &notes = result.reduction.notes;
  Failure &failure = result.failure;
  if (search.match.empty() && confirmed.kind == Kind::Signal &&
      failure.kind == Kind::Signal && !confirmed.isSameAs(failure))
    notes.emplace_back("the crash moves within the pass from run to run, as "
                       "after a use of freed memory");
  if (!confirmed.pass.empty() ||
      (confirmed && (runsProgram(stage) || !search.match.empty())))
    failure = confirmed;
  if (failure.file == "<input>")
    failure.file.clear();
  if (failure.kind == Kind::Hang)
    notes.emplace_back(
        "the minimum of a hang depends on the limit, which "
        "--timeout sets. Raise it if the input may only be slow");
}

/// The report of a wrong result shows what the passes make of the IR.
Error printAfterPasses(Compiler &compiler, const Limits &limits,
                       Reduction &reduction) {
  auto outcome = compiler.run(
      {.input = reduction.result.reproducer, .print = Form::Custom}, limits);
  if (outcome && outcome->passed())
    reduction.irAfterPasses = std::move(outcome->output);
  return unlessInterrupted(outcome.takeError());
}

ReplayCommand replayCommandFor(const PreparedCase &prepared, const Setup &setup,
                               const ReduceResult &result) {
  ReplayCommand replay{.compiler = prepared.compiler->info(),
                       .oracle = prepared.oracle,
                       .device = setup.device,
                       .settings = result.reduction.result.reproducer.settings,
                       .needsConsent = prepared.hasSideEffect,
                       .megabytes = result.limits.megabytes};
  if (result.failure.kind == Failure::Kind::Hang)
    replay.timeout = result.limits.seconds / 2;
  return replay;
}

/// Returns the flags that a replay command lacks, to make `prepared` of its
/// input again.
std::vector<std::string> flagsThatChose(const LoadedInput &loaded,
                                        const PreparedCase &prepared,
                                        const Setup &setup) {
  std::vector<std::string> flags;
  auto add = [&](const char *flag, const std::string &value, bool isGiven) {
    if (isGiven)
      flags.insert(flags.end(), {flag, value});
  };
  add("--pick", std::to_string(loaded.numberOf(*prepared.source)),
      loaded.input.reproducers.size() > 1);
  add("--pipeline", setup.pipeline.value_or(""), setup.pipeline.has_value());
  add("--launch", setup.launchPath, !setup.launchPath.empty());
  add("--seed", std::to_string(setup.seed), setup.seed != 0);
  // The replay command has these already where the oracle needs them.
  bool isCodegen = prepared.oracle->stage == OracleStage::Codegen;
  add("--target", setup.settings.target,
      !isCodegen && !isEmulator(setup.device) &&
          !setup.settings.target.empty());
  for (const std::string &option : setup.settings.options)
    add("--compile-option", option,
        !isCodegen && setup.device == DeviceKind::Cpu);
  if (setup.skipsUnknownPasses)
    flags.emplace_back("--skip-unknown-passes");
  return flags;
}

/// Returns "" unless a fix could lie before the result's passes. The command
/// replays just what was seen to fail, so it cannot pass on the same compiler.
std::string fixCheckFor(const LoadedInput &loaded, const PreparedCase &prepared,
                        const Setup &setup, const ReduceResult &result) {
  if (!prepared.source->provenance.python.empty())
    return result.replay.forRetestingProgram();
  const Reduction &reduction = result.reduction;
  std::vector<std::string> passes =
      prepared.testCase.reproducer.pipeline.passNames();
  auto failing = std::ranges::find(passes, result.failure.outerPass);
  size_t upToFailing =
      std::min<size_t>(failing - passes.begin() + 1, passes.size());
  // A fix of Triton's often changes what an earlier stage lets through.
  size_t earlier =
      prepared.compiler->info().hasTritonStages
          ? std::max(upToFailing, reduction.neededPasses.passes().size())
          : reduction.neededPasses.passes().size();
  if (earlier <= reduction.after.passes)
    return "";

  return result.replay.forRetestingFile(
      loaded.name, flagsThatChose(loaded, prepared, setup));
}

} // namespace

Report ReduceResult::report() const {
  Report report{
      reduction,        failure, replay, {}, sourceFiles, inputRate.has_value(),
      !fixCheck.empty()};
  if (!passesOn.empty())
    report.facts["Passes on"] = passesOn;
  for (const auto &[name, value] : diagnosis.facts)
    if (name != "kernel" && name != "inductor_metadata")
      report.facts["In the log, " + name] = value;
  return report;
}

Expected<ReduceResult>
reduceLoaded(const LoadedInput &loaded, const CompilerChoice &choice,
             const Setup &setup, const SearchSettings &search, StringRef output,
             CompilerCache &compilers, Observer &observer) {
  Stopwatch stopwatch;
  std::function<bool()> shouldStop = search.stopCondition();
  bool keepsIr = search.passesOnly || !search.reduces;
  Preparer preparer(loaded, choice, setup, compilers, observer);
  bool usesScript = !search.script.empty();
  auto prepared =
      usesScript ? preparer.prepareForScript() : preparer.prepareFailing();
  if (!prepared)
    return prepared.takeError();
  prepared->warnOfDifferences(observer);
  if (prepared->testCase.launch && !output.empty())
    if (Error error =
            prepared->testCase.launch->checkOutputStem(stemOf(output)))
      return error;

  DetectorContext context = preparer.contextFor(*prepared);
  context.match = search.match;
  context.jobs = search.jobs;
  auto detector = prepared->oracle->createDetector(context);
  if (!detector)
    return detector.takeError();
  auto baseline = usesScript ? createScriptOracle(context, search.script,
                                                  prepared->testCase)
                             : findBaseline(*prepared, **detector);
  if (!baseline)
    return baseline.takeError();
  if (baseline->failure)
    observer.onProgress("Found: " + baseline->failure.headline());
  std::string difference = explainDifference(
      loaded.diagnosis.closestTo(baseline->failure), baseline->failure);
  if (!difference.empty())
    observer.onWarning(difference);
  if (baseline->rate)
    observer.onWarning(
        "the input is flaky: it " + baseline->rate->describe() +
        ". The result has to fail repeatedly, in new processes.");

  std::string passesOn;
  if (!search.passesOn.empty())
    if (Error error = requirePassingOn(search.passesOn, *prepared->oracle,
                                       context, compilers, *baseline)
                          .moveInto(passesOn))
      return error;

  ReductionSettings settings{.moves = search.select(allMoves()),
                             .stage = context.stage,
                             .jobs = search.jobs,
                             .megabytes = setup.limits.megabytes,
                             .passesOnly = keepsIr,
                             .keepsSideFailures =
                                 search.keepsSideFailures && !keepsIr,
                             .isLoose = search.isLoose,
                             .isStrict = search.isStrict,
                             .shouldStop = std::move(shouldStop)};
  // A script has Triton compile it from the start, under the name that the user
  // knows.
  if (context.realPipeline)
    std::erase_if(settings.moves, [](const Move &move) {
      return move.trait == Move::Trait::FoldsPasses ||
             move.stage == MoveStage::Names;
    });
  // TTIR stays TTIR, which another release can lower.
  if (isEmulator(setup.device))
    std::erase_if(settings.moves, [](const Move &move) {
      return move.trait == Move::Trait::FoldsPasses;
    });
  if (!output.empty() && !keepsIr)
    settings.onBest = Checkpoint(output);
  if (search.reduces && !runsProgram(context.stage))
    if (Error error = equivalentPipelines(*prepared, *baseline)
                          .moveInto(settings.equivalentPipelines))
      return error;
  auto reduction = reduceIr(*prepared->compiler, *baseline, settings, observer);
  if (!reduction)
    return reduction.takeError();

  ReduceResult result{
      .reduction = std::move(*reduction),
      .failure = baseline->failure,
      .inputFailure = baseline->failure,
      .diagnosis = loaded.diagnosis,
      .sourceFiles = prepared->source->provenance.sourceFiles,
      .realPipeline = context.realPipeline,
      .limits = {baseline->oracle->timeLimit(), setup.limits.megabytes},
      .skippedPasses = prepared->resolved.unknownPasses,
      .passesOn = std::move(passesOn),
      .inputRate = baseline->rate};
  // The result stands without its rate.
  if (baseline->rate && !result.reduction.stoppedEarly)
    if (Error error =
            unlessInterrupted(baseline->measureRate(result.reduction.result)
                                  .moveInto(result.resultRate)))
      observer.onWarning("the result's rate is not measured: " +
                         toString(std::move(error)));
  if (!difference.empty())
    result.reduction.notes.push_back(difference);
  noteConfirmedFailure(search, context.stage, result);
  if (result.failure.kind == Failure::Kind::WrongResult)
    if (Error error = printAfterPasses(
            *prepared->compiler, setup.limits.forFirstRun(), result.reduction))
      return error;
  result.replay = replayCommandFor(*prepared, setup, result);
  if (!keepsIr && result.failure && result.passesOn.empty())
    result.fixCheck = fixCheckFor(loaded, *prepared, setup, result);
  if (result.failure)
    result.explainCommand = result.replay.forExplainingFile(
        loaded.name, flagsThatChose(loaded, *prepared, setup));
  result.seconds = stopwatch.seconds();
  return result;
}

} // namespace trireduce
