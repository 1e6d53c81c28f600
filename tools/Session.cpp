#include "tools/Session.h"

#include "oracles/RunOracle.h"
#include "oracles/ScriptOracle.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Devices.h"
#include "tools/Output.h"
#include "tools/Prepare.h"
#include "tools/Progress.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr unsigned runsForRate = 20;

/// What a search starts from.
struct Start {
  Reproducer input;
  Devices devices;
  std::unique_ptr<Oracle> oracle;
  /// The same oracle, if it is of this kind.
  CrashOracle *crashOracle = nullptr;
  RunOracle *runOracle = nullptr;
  std::vector<Pipeline> equivalents;
};

Error startWithScript(const Options &options, Compiler &compiler,
                      Start &start) {
  // The script may run passes of its own; our compiler only has to read the IR.
  Limits limits = firstLimits(options);
  if (auto read = replayInput(options, compiler, {start.input.ir}); !read)
    return read.takeError();
  auto oracle = createScriptOracle(compiler, options.test, start.input, limits,
                                   options.timeout.has_value());
  if (!oracle)
    return oracle.takeError();
  if (!*oracle)
    return makeError(ExitCode::Negative,
                     "the input is not interesting: " + options.test +
                         " did not exit with 0 for it. Run the script on the "
                         "input to see why.");
  start.oracle = std::move(*oracle);
  return Error::success();
}

/// A pass that another one runs, and the passes of a named pipeline, can only
/// be isolated once they stand in the pipeline themselves.
std::vector<Pipeline> equivalentsOf(const Pipeline &pipeline,
                                    const Resolved &resolved,
                                    const Failure &failure) {
  std::vector<Pipeline> equivalents;
  std::vector<Pass> passes = pipeline.passes();
  for (Pass &pass : passes)
    if (pass.name == failure.outerPass && failure.pass != failure.outerPass) {
      pass = {failure.pass, {}, pass.anchors};
      equivalents.push_back(pipeline.withPasses(passes));
    }
  if (resolved.expanded)
    equivalents.push_back(pipeline.withPasses(resolved.expanded->passes()));
  return equivalents;
}

Error startWithFailure(const Options &options, const Prepared &prepared,
                       Start &start, Session &session) {
  Compiler &compiler = *prepared.compiler;
  session.skippedPasses = prepared.resolved.unknownPasses;
  auto first = replayInput(options, compiler, start.input);
  if (!first)
    return first.takeError();
  if (first->failure.beforePasses)
    return badInput(options.input + ": " + first->failure.describe() +
                    "\nOnly IR that parses and verifies can be reduced. Report "
                    "this input as it is, or try another compiler.");
  start.input.pipeline = first->pipeline;

  auto oracle = CrashOracle::create(
      compiler, start.input, *first,
      {options.match, options.timeout, options.megabytes, options.jobs});
  if (!oracle)
    return oracle.takeError();
  if (!*oracle && first->failure)
    return makeError(
        ExitCode::Negative,
        options.match.empty()
            ? "the input failed once (" + first->failure.headline() +
                  "), but never in a new process. Try --opt with "
                  "a build that has assertions or sanitizers."
            : "the input fails, but --match does not match. Adjust "
              "it to: " +
                  first->failure.headline());
  if (!*oracle)
    return makeError(ExitCode::Negative, explainPassing(options, prepared));
  start.crashOracle = oracle->get();
  start.oracle = std::move(*oracle);
  session.failure = start.crashOracle->failure();
  if (start.crashOracle->inputRate().isFlaky())
    session.inputRate = start.crashOracle->inputRate();
  start.equivalents =
      equivalentsOf(start.input.pipeline, prepared.resolved, session.failure);
  return Error::success();
}

Error startWithRun(const Options &options, const Prepared &prepared,
                   StringRef output, Start &start, Session &session) {
  if (Error error = Devices::open(options, *prepared.compiler, start.input.ir)
                        .moveInto(start.devices))
    return error;
  if (const std::optional<Launch> &launch = start.devices.launch;
      launch && !output.empty()) {
    if (Error error = launch->checkOutput(stemOf(output) + ".launch.json"))
      return error;
    for (size_t index = 0; index < launch->arguments.size(); ++index)
      if (Error error = launch->checkOutput(stemOf(output) + ".arg" +
                                            std::to_string(index) + ".npy"))
        return error;
  }
  auto finding = start.devices.examine(options, start.input);
  if (!finding)
    return finding.takeError();
  if (!finding->failure)
    return makeError(ExitCode::Negative, explainPassing(options, prepared));
  session.failure = finding->failure;
  session.skippedPasses = prepared.resolved.unknownPasses;
  session.compiler.flags.insert(session.compiler.flags.end(),
                                {"--oracle", options.oracle});
  if (start.devices.gpu)
    session.compiler.flags.insert(session.compiler.flags.end(),
                                  {"--device", options.device});
  for (const std::string &option :
       start.devices.gpu ? options.target.options : std::vector<std::string>())
    session.compiler.flags.insert(session.compiler.flags.end(),
                                  {"--compile-option", option});
  auto oracle =
      std::make_unique<RunOracle>(*start.devices.examiner, std::move(*finding),
                                  options.timeout, options.megabytes);
  start.runOracle = oracle.get();
  start.oracle = std::move(oracle);
  return Error::success();
}

/// Settling a launch takes two runs, so that is done only now and then.
Error saveBest(StringRef path, const Reproducer &best, const Start &start,
               std::optional<Stopwatch> &sinceSaved) {
  if (isBytecode(best.ir) ||
      (start.runOracle && sinceSaved && sinceSaved->seconds() < 2))
    return Error::success();
  auto settled = start.oracle->settle(best);
  sinceSaved.emplace();
  return settled ? writeResult(path, *settled,
                               start.runOracle ? start.runOracle->launch()
                                               : std::nullopt)
                 : settled.takeError();
}

std::string describeRate(const Rate &rate) {
  return "fails in " + std::to_string(rate.failures) + " of " +
         countOf(rate.runs, "run") + ", with " +
         countOf(rate.symptoms.size(), "symptom");
}

json::Value rateToJson(const std::optional<Rate> &rate) {
  if (!rate)
    return nullptr;
  return json::Object{{"runs", rate->runs},
                      {"failures", rate->failures},
                      {"symptoms", rate->symptoms.size()}};
}

Error search(const Options &options, Compiler &compiler, const Start &start,
             ReductionSettings settings, Session &session) {
  Progress progress;
  if (!options.quiet)
    settings.onStatus = [&](const Status &status) { progress.update(status); };
  auto reduction = reduce(compiler, *start.oracle, start.input, session.failure,
                          start.equivalents, settings);
  if (!reduction)
    return reduction.takeError();
  session.reduction = std::move(*reduction);
  if (session.inputRate && !session.reduction.stoppedEarly)
    session.resultRate = llvm::expectedToOptional(
        start.crashOracle->measure(session.reduction.result, runsForRate));
  return Error::success();
}

} // namespace

Expected<Session> Session::run(const Options &given, StringRef checkpoint,
                               bool passesOnly) {
  if (given.pythons.size() > 1)
    return badInput("a search runs on one compiler. Give --python once, or "
                    "compare versions with `tri-reduce replay`.");
  auto moves = selectMoves(given.moves, given.skippedMoves);
  if (!moves)
    return moves.takeError();
  Stopwatch stopwatch;
  auto loaded = Loaded::from(given);
  if (!loaded)
    return loaded.takeError();
  const Options &options = loaded->options;
  // The time that a program takes to fail is not the search's.
  if (!options.command.empty())
    stopwatch = {};
  Compilers compilers(/*willConfirm=*/options.test.empty());
  auto prepared = Prepared::choose(*loaded, compilers, options.python());
  if (!prepared)
    return prepared.takeError();
  prepared->printWarnings();
  Compiler &compiler = *prepared->compiler;
  // What the back end rejects is mostly the lowering's fault, so that stays.
  if (compiler.info().codegen)
    std::erase_if(*moves,
                  [](const Move &move) { return move.name == "advance-ir"; });

  Session session{.compiler = compiler.info(),
                  .diagnosis = loaded->diagnosis,
                  .limits = firstLimits(options)};
  Start start{prepared->reproducer};
  if (Error error = options.runsProgram()
                        ? startWithRun(options, *prepared,
                                       passesOnly ? StringRef(options.output)
                                                  : checkpoint,
                                       start, session)
                    : options.test.empty()
                        ? startWithFailure(options, *prepared, start, session)
                        : startWithScript(options, compiler, start))
    return error;
  if (!options.test.empty() || !options.match.empty())
    session.condition = shellJoin({options.test.empty() ? "--match" : "--test",
                                   options.test + options.match});
  if (session.failure)
    printProgress(options, "Found: " + session.failure.headline());
  std::string difference =
      explainDifference(session.diagnosis.lead(), session.failure);
  if (!difference.empty())
    printWarning(difference);
  if (session.inputRate)
    printWarning("the input is flaky: it " + describeRate(*session.inputRate) +
                 ". Trials are repeated, in new processes.");

  std::optional<ErrorReport> unsaved;
  ReductionSettings settings{.moves = std::move(*moves),
                             .jobs = options.jobs,
                             .megabytes = options.megabytes,
                             .passesOnly = passesOnly,
                             .keepsFinds = !passesOnly && !options.noFinds,
                             .shouldStop = [&] {
                               return wasInterrupted() || unsaved ||
                                      (options.maxTime &&
                                       stopwatch.seconds() > *options.maxTime);
                             }};
  std::optional<Stopwatch> sinceSaved;
  if (!checkpoint.empty())
    settings.onBest = [&](const Reproducer &best) {
      if (Error error = saveBest(checkpoint, best, start, sinceSaved))
        unsaved = takeReport(std::move(error));
    };
  if (Error error = search(options, compiler, start, settings, session))
    return error;
  if (unsaved)
    return badInput(
        unsaved->message +
        " The file holds the last result that could be written, if any.");
  if (start.runOracle)
    session.launch = start.runOracle->launch();
  if (!difference.empty())
    session.reduction.notes.push_back(difference);
  if (const Failure &confirmed = session.reduction.confirmation.failure;
      !confirmed.pass.empty() ||
      (confirmed && (start.runOracle || !options.match.empty())))
    session.failure = confirmed;
  if (session.failure.file == "<input>")
    session.failure.file.clear();
  if (session.failure.kind == Failure::Kind::Hang)
    session.reduction.notes.emplace_back(
        "the minimum of a hang depends on the limit, which --timeout sets");
  session.limits.seconds = start.oracle->timeLimit();
  session.seconds = stopwatch.seconds();
  return session;
}

std::vector<std::vector<std::string>> Session::describeFailure() const {
  std::vector<std::vector<std::string>> rows;
  if (failure)
    rows.push_back({"failure", describeWithLimit(failure, limits)});
  if (!condition.empty())
    rows.push_back({"condition", condition});
  rows.push_back({"compiler", compiler.name});
  if (!skippedPasses.empty())
    rows.push_back({"skipped", llvm::join(skippedPasses, ", ")});
  if (inputRate)
    rows.push_back(
        {"flaky",
         "the input " + describeRate(*inputRate) +
             (resultRate ? "\nthe result " + describeRate(*resultRate) : "")});
  for (const std::string &note : reduction.notes)
    rows.push_back({"note", note});

  if (reduction.stoppedEarly)
    rows.push_back({"note", "the search was stopped early; run it on the "
                            "result to go on"});
  return rows;
}

json::Object Session::toJson() const {
  return json::Object{
      {"compiler", trireduce::toJson(compiler)},
      {"failure", trireduce::toJson(failure)},
      {"pipeline", jsonText(reduction.result.pipeline.str())},
      {"needed_passes", jsonTexts(reduction.neededPasses.passNames())},
      {"skipped_passes", jsonTexts(skippedPasses)},
      {"passes", json::Object{{"before", reduction.before.passes},
                              {"after", reduction.after.passes}}},
      {"logged", diagnosis.problems.empty()
                     ? json::Value(nullptr)
                     : nameOf(compare(diagnosis.lead(), failure))},
      {"input_rate", rateToJson(inputRate)},
      {"result_rate", rateToJson(resultRate)},
      {"notes", jsonTexts(reduction.notes)},
      {"stopped_early", reduction.stoppedEarly},
      {"time_limit", limits.seconds},
      {"trials", reduction.trials},
      {"compiler_seconds", reduction.compilerSeconds},
      {"own_cpu_seconds", static_cast<double>(std::clock()) / CLOCKS_PER_SEC},
      {"seconds", seconds}};
}

std::string Session::replayCommandFor(StringRef path) const {
  std::vector<std::string> words = {
      "tri-reduce", "replay",
      (path.starts_with("-") && path != "-" ? "./" : "") + path.str()};
  llvm::append_range(words, replayFlags());
  return shellJoin(words);
}

std::vector<std::string> Session::replayFlags() const {
  std::vector<std::string> words = compiler.flags;
  if (failure.kind == Failure::Kind::Hang)
    words.insert(
        words.end(),
        {"--timeout",
         StringRef(formatSeconds(limits.seconds / 2)).drop_back(2).str()});
  if (limits.megabytes != Limits().megabytes)
    words.insert(words.end(),
                 {"--memory-limit", std::to_string(limits.megabytes)});
  return words;
}

Error writeResult(StringRef path, const Reproducer &result,
                  const std::optional<Launch> &launch) {
  if (launch && !isStream(path))
    if (Error error = launch->write(stemOf(path)))
      return error;
  return writeFile(path, result.str());
}

ExitCode Session::exitCode() {
  return wasInterrupted() ? ExitCode::Interrupted : ExitCode::Success;
}

} // namespace trireduce
