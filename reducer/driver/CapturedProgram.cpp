#include "reducer/driver/CapturedProgram.h"

#include "oracles/diagnosis/Diagnoser.h"
#include "oracles/failure/Masking.h"
#include "oracles/failure/Replay.h"
#include "oracles/failure/Symptoms.h"
#include "reducer/driver/Prepare.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

void warnOfSkippedLaunches(const LaunchLedger &ledger, Observer &observer) {
  constexpr size_t mostKernelsNamed = 8;
  size_t total = ledger.countUnchecked();
  if (total == 0)
    return;
  observer.onWarning(countOf(total, "launch") +
                     (total == 1 ? " was" : " were") +
                     " skipped, so the program went on without the results:");
  for (const Unchecked &one :
       ArrayRef(ledger.unchecked).take_front(mostKernelsNamed))
    observer.onWarning("  " + one.str());
  if (ledger.unchecked.size() > mostKernelsNamed)
    observer.onWarning(
        "  and " +
        countOf(ledger.unchecked.size() - mostKernelsNamed, "other"));
}

/// Replays the script if that is whole, since it also covers the front end.
Error replay(const CapturedProgram &program, size_t index,
             const CompilerChoice &choice, const Setup &setup,
             CompilerCache &compilers, Observer &observer,
             ProgramFailure &replayed) {
  const Compilation &compilation = program.compilations[index];
  if (compilation.kernel && (compilation.losses.empty() || !compilation.ir)) {
    auto [python, kernel] = kernelFor(compilation, choice, setup);
    Expected<Compiler &> compiler = compilers.get(python, kernel);
    auto first =
        compiler ? replayKernel(*compiler, kernel, setup.limits.forFirstRun())
                 : compiler.takeError();
    if (!first)
      return first.takeError();
    if (!choice.python.empty() || isAsRecorded(first->failure, compilation)) {
      replayed = {.failure = first->failure, .compiler = compiler->info()};
      return Error::success();
    }
    // A compilation that never ended may well have been sound.
    if (!compilation.ir && !first->failure)
      return Error::success();
  }
  if (!compilation.ir)
    return asRejection(badInput(compilation.losses.empty()
                                    ? "its script fails in another way"
                                    : llvm::join(compilation.losses, "; ")));
  LoadedInput loaded = program.inputOf(index);
  Preparer preparer(loaded, choice, setup, compilers, observer);
  auto prepared = preparer.prepareFailing();
  if (!prepared)
    return prepared.takeError();
  replayed.compiler = prepared->compiler->info();
  return preparer.detect(*prepared).moveInto(replayed.failure);
}

} // namespace

Error checkPickOfLaunch(size_t pick, size_t count) {
  return checkPickAmong(pick, "the program had", count, "failing launch");
}

bool isAsRecorded(const Failure &failure, const Compilation &compilation) {
  if (failure.kind != Failure::Kind::FrontendException)
    return failure.stage == compilation.stage;
  // A script has one module, and may have had to number a name.
  static const Regex qualifiers = R"(\w+[.:]\b|_\d+\b|<locals>\.)";
  auto masked = [](StringRef message) {
    return maskDiagnostic(qualifiers.replace(message, ""),
                          /*keepScalars=*/true);
  };
  return compilation.stage == frontEndStage &&
         masked(failure.message) == masked(compilation.cause);
}

std::string CapturedProgram::describeStatus() const {
  return status.signal != 0 ? signalName(status.signal)
                            : "exit status " + std::to_string(status.code);
}

bool CapturedProgram::hasFailure() const {
  return !compilations.empty() ||
         (!exitedWell() && !output.input.reproducers.empty());
}

Error CapturedProgram::explainNoFailure() const {
  StringRef addTarget =
      "If it needs a GPU that this machine lacks, add --target "
      "cuda:90 or hip:gfx942.";
  if (exitedWell()) {
    std::vector<std::string> notes;
    if (!sawCompilation)
      notes.push_back(
          "No compilation was seen at all, so nothing has been "
          "checked. TRITON_INTERPRET and Python's -I, -E and -S hide "
          "them." +
          (hadStandIn ? "" : " " + addTarget.str()));
    return makeError(ExitCode::Negative,
                     "the program does not fail: it exited with 0, and no "
                     "compilation in it failed.",
                     std::move(notes));
  }
  std::vector<Row> rows;
  if (!otherEnding.empty())
    rows.push_back({"ended with", printable(otherEnding, 600)});
  const Problem &lead = output.diagnosis.lead();
  if (lead.stage != Stage::None)
    llvm::append_range(rows, lead.describe());
  if (skippedLaunches)
    rows.push_back({"note", "A check of what a skipped launch should have "
                            "computed fails on the stand-in GPU."});
  else if (!hadStandIn && !sawCompilation)
    rows.push_back({"next", addTarget.str()});
  std::string table = formatTable(rows);
  std::vector<StringRef> lines = linesOf(table);
  return makeError(ExitCode::Negative,
                   "the program failed, but not while Triton was compiling, "
                   "so there is nothing to reduce.",
                   {lines.begin(), lines.end()});
}

std::pair<std::string, Kernel> kernelFor(const Compilation &compilation,
                                         const CompilerChoice &choice,
                                         const Setup &setup) {
  Kernel kernel = compilation.kernel.value();
  if (!choice.python.empty())
    kernel = kernel.withoutSearchPath();
  for (const auto &[name, value] : setup.settings.environment)
    if (namesFile(value))
      kernel.paths[name] = value;
  return {choice.python.empty() ? compilation.python : choice.python,
          std::move(kernel)};
}

Expected<CapturedProgram> CapturedProgram::run(const InputSource &source,
                                               const Setup &setup,
                                               Observer &observer) {
  LaunchLedger ledger;
  auto program = run(source, setup, {}, ledger, observer);
  if (program)
    warnOfSkippedLaunches(ledger, observer);
  return program;
}

Expected<CapturedProgram> CapturedProgram::run(const InputSource &source,
                                               const Setup &setup,
                                               LaunchMonitor::Settings settings,
                                               LaunchLedger &ledger,
                                               Observer &observer) {
  CompilerCache compilers(CompilerCache::Workload::Batch, observer);
  settings.limits = setup.limits.forFirstRun();
  auto monitor =
      LaunchMonitor::create(std::move(settings), compilers, observer);
  if (!monitor)
    return monitor.takeError();
  auto program = run(source, setup, **monitor, observer);
  if (program)
    ledger = std::move((*monitor)->ledger);
  return program;
}

Expected<CapturedProgram> CapturedProgram::run(const InputSource &source,
                                               const Setup &setup,
                                               LaunchMonitor &monitor,
                                               Observer &observer) {
  Diagnoser diagnoser;
  const std::string &target = setup.settings.target;
  auto captured = capture(
      source.command, {target, setup.limits.forFirstRun().seconds, monitor},
      observer, [&](const logs::Line &line) { diagnoser.add(line); });
  if (!captured)
    return captured.takeError();
  Journal &journal = captured->journal;
  for (const std::string &warning : journal.warnings)
    observer.onWarning(printable(warning, 600));
  monitor.ledger.settle(journal, /*hasFailed=*/captured->status.code != 0 ||
                                     captured->status.signal != 0);
  CapturedProgram program{
      std::move(journal.compilations),
      {"the program's output", std::move(captured->logged), diagnoser.finish()},
      captured->status,
      journal.sawCompilation,
      !target.empty(),
      !monitor.ledger.unchecked.empty()};
  if (program.exitedWell())
    return program;
  program.otherEnding = journal.otherEnding;
  if (program.otherEnding.empty() &&
      llvm::all_of(program.compilations, [](const Compilation &one) {
        return one.fate <= Fate::EndedThread;
      }))
    program.otherEnding = program.describeStatus();
  return program;
}

Error CapturedProgram::classify(const CompilerChoice &choice,
                                const Setup &setup, CompilerCache &compilers,
                                Observer &observer) {
  BatchObserver details(observer, "the program");
  bool isEndExplained =
      exitedWell() || !otherEnding.empty() ||
      llvm::any_of(compilations, [](const Compilation &one) {
        return one.fate > Fate::EndedThread && one.fate != Fate::Unfinished;
      });
  for (auto [index, compilation] : llvm::enumerate(compilations)) {
    ProgramFailure replayed;
    // It has cost the whole time limit once already.
    if (compilation.fate == Fate::Hung)
      replayed.failure.kind = Failure::Kind::Hang;
    else if (Error error = replay(*this, index, choice, setup, compilers,
                                  details, replayed)) {
      if (error.isA<Interruption>())
        return error;
      replayed.reason =
          "it cannot be replayed: " + takeReport(std::move(error)).message;
    } else if (!replayed.failure) {
      // A program may well end while one of its threads or workers compiles.
      // But if nothing else explains its end, the failure may be flaky.
      if (compilation.fate == Fate::Unfinished && isEndExplained) {
        if (!exitedWell())
          observer.onWarning("a process ended while it was compiling " +
                             compilation.kernelName +
                             ", which passes when it is replayed");
        continue;
      }
      replayed.reason = "it passes when it is replayed";
    }
    if (!replayed.failure && !compilation.cause.empty())
      replayed.reason = compilation.cause + " (" + replayed.reason + ")";
    auto known = llvm::find_if(failures, [&](const ProgramFailure &other) {
      return other.failure.isSameAs(replayed.failure) &&
             other.reason == replayed.reason;
    });
    if (known == failures.end())
      known = failures.insert(known, std::move(replayed));
    known->compilations.push_back(index);
  }
  if (failures.empty())
    compilations.clear();
  // A child may have failed before its parent did.
  auto rankOf = [&](size_t index) {
    return std::pair(compilations[index].fate, compilations[index].endedAt);
  };
  for (ProgramFailure &one : failures)
    std::ranges::stable_sort(one.compilations, std::greater(), rankOf);
  std::ranges::stable_sort(
      failures, std::greater(),
      [&](const ProgramFailure &one) { return rankOf(one.compilations[0]); });
  return Error::success();
}

Error CapturedProgram::checkPick(size_t pick) const {
  return checkPickAmong(pick, "the program had", compilations.size(),
                        "failed compilation");
}

size_t CapturedProgram::lead() const {
  return failures.empty() ? 0 : failures[0].compilations[0];
}

LoadedInput CapturedProgram::inputOf(size_t compilation) const {
  LoadedInput loaded{output.name, {}, output.diagnosis};
  if (const std::optional<ExtractedReproducer> &ir =
          compilations[compilation].ir)
    loaded.input.reproducers = {*ir};
  // The output tells of all its failures, and only this one's is to be
  // compared.
  for (const ProgramFailure &one : failures)
    if (failures.size() > 1 &&
        llvm::is_contained(one.compilations, compilation))
      std::erase_if(loaded.diagnosis.problems, [&](const Problem &logged) {
        return compare(logged, one.failure) > Agreement::ProbablySame;
      });
  return loaded;
}

} // namespace trireduce
