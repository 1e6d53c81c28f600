#include "tools/Session.h"

#include "pipeline/input/Consent.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "tools/Explain.h"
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
    printWarning("the input is flaky: it " + session.inputRate->describe() +
                 ". The result has to fail repeatedly, in new processes.");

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
  const Failure &confirmed = session.reduction.confirmation.failure;
  if (options.match.empty() && confirmed.kind == Failure::Kind::Signal &&
      session.failure.kind == Failure::Kind::Signal &&
      !confirmed.isSameAs(session.failure))
    session.reduction.notes.emplace_back(
        "the crash moves within the pass from run to run, as after a use of "
        "freed memory");
  if (!confirmed.pass.empty() ||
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
