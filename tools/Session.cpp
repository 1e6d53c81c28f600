#include "tools/Session.h"

#include "pipeline/Consent.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Output.h"
#include "tools/Prepare.h"
#include "tools/Progress.h"
#include "tools/Start.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

constexpr unsigned runsForRate = 20;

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

Error runSearch(const Options &options, Compiler &compiler, const Start &start,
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
  if (Error error = selectMoves(given.moves, given.skippedMoves).takeError())
    return error;
  auto loaded = Loaded::from(given);
  if (!loaded)
    return loaded.takeError();
  Compilers compilers(/*willConfirm=*/given.test.empty());
  return search(*loaded, compilers, checkpoint, passesOnly);
}

Expected<Session> Session::search(const Loaded &loaded, Compilers &compilers,
                                  StringRef checkpoint, bool passesOnly) {
  Stopwatch stopwatch;
  const Options &options = loaded.options;
  auto moves = selectMoves(options.moves, options.skippedMoves);
  if (!moves)
    return moves.takeError();
  auto prepared = Prepared::choose(loaded, compilers, options.python());
  if (!prepared)
    return prepared.takeError();
  if (!options.isInBatch)
    prepared->printWarnings();
  Compiler &compiler = *prepared->compiler;
  // What the back end rejects is mostly the lowering's fault, so that stays.
  if (compiler.info().codegen)
    std::erase_if(*moves,
                  [](const Move &move) { return move.name == "advance-ir"; });

  Session session{.compiler = compiler.info(),
                  .diagnosis = loaded.diagnosis,
                  .limits = firstLimits(options)};
  if (llvm::errorToBool(checkHarmless(prepared->reproducer)))
    session.compiler.flags.emplace_back("--trust-pass-options");
  Start start;
  if (Error error = findStart(
          options, *prepared,
          passesOnly ? StringRef(options.output) : checkpoint, start, session))
    return error;
  if (!options.test.empty() || !options.match.empty())
    session.condition = shellJoin({options.test.empty() ? "--match" : "--test",
                                   options.test + options.match});
  if (session.failure)
    printProgress(options, "Found: " + session.failure.headline());
  std::string difference =
      explainDifference(session.diagnosis.lead(), session.failure);
  if (!difference.empty() && !options.isInBatch)
    printWarning(difference);
  if (session.inputRate && !options.isInBatch)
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
  if (Error error = runSearch(options, compiler, start, settings, session))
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

Report Session::report() const {
  Report report{reduction,     compiler, failure,
                replayFlags(), {},       reduction.notes};
  for (const auto &[name, value] : diagnosis.facts)
    if (name != "kernel" && name != "inductor_metadata")
      report.facts["In the log, " + name] = value;
  if (launch)
    report.notes.push_back(
        "attach its launch and arrays; reduced.launch.json is " +
        launch->str("reduced"));
  return report;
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
