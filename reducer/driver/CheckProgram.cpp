#include "reducer/driver/CheckProgram.h"

#include "reducer/driver/LaunchedProgram.h"
#include "reducer/driver/ReduceProgram.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Regex.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

class Checker {
public:
  Checker(const CheckRequest &request, Observer &observer)
      : request(request), observer(observer),
        compilers(CompilerCache::Workload::Batch, observer) {}

  Expected<CheckResult> run() {
    if (Error error = LaunchMonitor::create(
                          {.checks = true,
                           .device = request.setup.device,
                           .repeats = request.repeats,
                           .limits = request.setup.limits.forFirstRun(),
                           .jobs = request.search.jobs,
                           .report = std::bind_front(&Checker::report, this)},
                          compilers, observer)
                          .moveInto(monitor))
      return error;
    auto program =
        CapturedProgram::run(request.input, request.setup, *monitor, observer);
    // What has been found by the time of an interrupt is still told.
    CapturedProgram captured{.status = {.signal = SIGINT}};
    if (Error error = unlessInterrupted(std::move(program).moveInto(captured)))
      return error;
    reduceWrongResults();
    if (Error error = unlessInterrupted(addFailedCompilations(captured)))
      return error;
    warnOfRefusals();
    return CheckResult{std::move(captured), std::move(monitor->ledger)};
  }

private:
  /// Returns the paths of a finding's results, under a number that is not
  /// taken.
  Expected<ReduceOutputs> outputsFor(const Finding &finding) const {
    static const Regex unfit = R"(\W)";
    constexpr size_t longestName = 60;
    if (Error error = createFolder(request.folder))
      return error;
    auto entries = listFolder(request.folder);
    if (!entries)
      return entries.takeError();
    uint64_t last = 0;
    for (const FolderEntry &entry : *entries)
      if (uint64_t number = 0; !llvm::sys::path::filename(entry.path)
                                    .split('-')
                                    .first.getAsInteger(10, number))
        last = std::max(last, number);
    // A name that starts with a digit is no module, and no test.
    std::string stem =
        request.folder + "/" + std::to_string(last + 1) + "-" +
        unfit.replace(finding.kernel, "_").substr(0, longestName);
    return ReduceOutputs{.reproducer = stem + ".mlir", .script = stem + ".py"};
  }

  /// A finding stands without its reproducer, and then says why it has none.
  static void noteShortfall(Finding &finding, StringRef what, Error error) {
    if (error)
      finding.notes.push_back(
          (what + ": " + takeReport(std::move(error)).message).str());
  }

  Error reduceWrongResult(Finding &finding) {
    LaunchInput launched = LaunchInput::of(finding, request.setup);
    finding.source.reset();
    auto outputs = outputsFor(finding);
    if (!outputs)
      return outputs.takeError();
    observer.onProgress("Reducing " + finding.kernel);
    BatchObserver details(observer, finding.kernel);
    auto result = reduceAndWrite(launched.input,
                                 {.setup = launched.setup,
                                  .search = request.search,
                                  .outputs = {outputs->reproducer}},
                                 compilers, details);
    bool isReduced = static_cast<bool>(result);
    if (!isReduced) {
      noteShortfall(finding, "it is not reduced", result.takeError());
      const ExtractedReproducer &whole = launched.input.input.reproducers[0];
      if (Error error =
              TestCase{whole.reproducer, whole.provenance.launch}.write(
                  outputs->reproducer))
        return error;
    }
    finding.reproducer = outputs->reproducer;
    if (!isReduced)
      return Error::success();
    llvm::append_range(finding.notes, result->reduction.notes);
    if (result->reduction.stoppedEarly)
      finding.notes.emplace_back("the search was stopped early");
    finding.replay = result->replay.forFile(finding.reproducer);
    Error error = writeLaunchScript(*result, finding.reproducer,
                                    outputs->script, compilers, observer);
    if (!error)
      finding.script = outputs->script;
    noteShortfall(finding, "there is no script", std::move(error));
    return Error::success();
  }

  void reduceWrongResults() {
    for (Finding &finding : monitor->ledger.findings)
      if (finding.blame == Finding::Blame::Compiler && finding.source)
        noteShortfall(finding, "nothing is written",
                      reduceWrongResult(finding));
  }

  Error reduceCompilation(const CapturedProgram &program, size_t index,
                          Finding &finding) {
    auto outputs = outputsFor(finding);
    if (!outputs)
      return outputs.takeError();
    observer.onProgress("Reducing " + finding.kernel);
    BatchObserver details(observer, finding.kernel);
    ReduceRequest reduction{
        request.input, {}, request.setup, request.search, *outputs};
    reduction.input.pick = index + 1;
    auto result = reduceCaptured(reduction, program, details);
    if (!result)
      return result.takeError();
    finding.reproducer = result->written.reproducer;
    finding.script = result->written.script;
    if (result->ir)
      finding.replay = result->ir->replay.forFile(finding.reproducer);
    if (const std::optional<ScriptResult> &script = result->script;
        script && !script->calls.empty() && finding.location.empty())
      finding.location = locationOf(script->calls.back());
    return Error::success();
  }

  static std::string locationOf(const ProgramLine &line) {
    return line.file + ":" + std::to_string(line.line);
  }

  static Finding findingOf(const ProgramFailure &failure,
                           const Compilation &lead) {
    // An error that the front end raises on purpose is about the user's code.
    bool isKernels = failure.failure.kind == Failure::Kind::FrontendException ||
                     (!failure.failure && lead.stage == frontEndStage);
    return {.blame =
                isKernels ? Finding::Blame::Kernel : Finding::Blame::Compiler,
            .kind = nameOf(failure.failure ? failure.failure.kind
                           : isKernels     ? Failure::Kind::FrontendException
                                           : Failure::Kind::PassFailure)
                        .str(),
            .kernel = lead.kernelName,
            .failure = failure.failure ? failure.failure
                                       : Failure{.message = failure.reason},
            .location = lead.calls.empty() ? "" : locationOf(lead.calls.back()),
            .tests = lead.tests,
            .count = 0,
            .time = lead.raisedAt > 0 ? lead.raisedAt : INT64_MAX};
  }

  /// A failure that the program has caught, as an autotuner does, is no
  /// finding.
  Error addFailedCompilations(CapturedProgram &program, bool isFinal = true) {
    LaunchLedger &ledger = monitor->ledger;
    auto isCaught = [](const Compilation &one) {
      return one.fate == Fate::Caught;
    };
    for (const Compilation &one :
         llvm::make_filter_range(program.compilations, isCaught))
      if (std::string cause = printable(one.cause, 300); program.exitedWell())
        observer.onWarning("the program went on after " + one.kernelName +
                           " failed to compile: " + cause);
      else
        ledger.addUnchecked(
            one.kernelName,
            "it failed to compile, which may be why the program failed (" +
                cause + ")",
            one.tests.empty() ? "" : one.tests[0], one.copies);
    std::erase_if(program.compilations, isCaught);
    if (Error error = program.classify({}, request.setup, compilers, observer))
      return error;
    for (const ProgramFailure &failure : program.failures)
      for (size_t index : failure.compilations) {
        const Compilation &compilation = program.compilations[index];
        Finding finding = findingOf(failure, compilation);
        // The reports on tests have seen some of them already.
        finding.count = isFinal ? compilation.copies : 0;
        if (!ledger.has(finding))
          noteShortfall(finding, "it is not reduced",
                        reduceCompilation(program, index, finding));
        ledger.add(std::move(finding));
      }
    return Error::success();
  }

  void warnOfRefusals() const {
    std::set<std::string> told;
    for (const auto &[finding, mistake] : monitor->ledger.refusals)
      if (told.insert(finding.kernel).second)
        observer.onWarning("the program went on after a launch of " +
                           finding.kernel + " was refused: " + mistake.message);
  }

  /// Tells the pytest plugin what has been found in a test that has just ended.
  Expected<json::Value> report(const ProgramRequest &asked, StringRef folder) {
    LaunchLedger &ledger = monitor->ledger;
    auto isInTest = [&](const auto &one) {
      return llvm::is_contained(one.tests, asked.test);
    };
    if (asked.hasFailed) {
      auto journal = Journal::read(folder, /*hung=*/"", observer);
      if (!journal)
        return journal.takeError();
      ledger.blameRefusals(journal->endings);
      CapturedProgram sofar{.compilations = std::move(journal->compilations),
                            .status = {1}};
      std::erase_if(sofar.compilations, [&](const Compilation &one) {
        return one.fate != Fate::FailedTest || !isInTest(one);
      });
      if (Error error = addFailedCompilations(sofar, /*isFinal=*/false))
        return error;
    }
    reduceWrongResults();
    json::Array findings, unchecked;
    for (const Finding &finding :
         llvm::make_filter_range(ledger.findings, isInTest))
      findings.push_back(
          json::Object{{"text", jsonText(formatTable(finding.describe()))},
                       {"finding", finding.toJson()}});
    for (const Unchecked &one :
         llvm::make_filter_range(ledger.unchecked, isInTest))
      unchecked.push_back(
          jsonText(one.kernel + ": " + printable(one.reason, 600)));
    return json::Object{{"findings", std::move(findings)},
                        {"unchecked", std::move(unchecked)}};
  }

  const CheckRequest &request;
  Observer &observer;
  CompilerCache compilers;
  std::unique_ptr<LaunchMonitor> monitor;
};

} // namespace

ExitCode CheckResult::exitCode() const {
  if (!ledger.findings.empty())
    return ExitCode::Negative;
  return ledger.unchecked.empty() && ledger.launches > ledger.refusals.size()
             ? ExitCode::Success
             : ExitCode::Missing;
}

Expected<CheckResult> checkProgram(const CheckRequest &request,
                                   Observer &observer) {
  if (llvm::sys::fs::exists(request.folder) &&
      !llvm::sys::fs::is_directory(request.folder))
    return badInput(request.folder + " is no folder. Give --out another path.");
  return Checker(request, observer).run();
}

} // namespace trireduce
