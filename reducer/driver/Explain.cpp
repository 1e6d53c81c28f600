#include "reducer/driver/Explain.h"

#include "pipeline/backends/Wheels.h"
#include "reducer/driver/Outputs.h"
#include "reducer/driver/ReduceScript.h"
#include "reducer/driver/ReducedSubject.h"
#include "reducer/driver/TryInProgram.h"
#include "reducer/explain/Releases.h"
#include "reducer/explain/Rewrites.h"
#include "reducer/explain/Suspects.h"
#include "reducer/explain/WorkaroundModule.h"
#include "reducer/report/ExplanationText.h"
#include "support/Files.h"
#include "support/Interrupt.h"

#include "llvm/Support/FileSystem.h"

namespace trireduce {
namespace {

/// The program may rely on an earlier workaround, so only one for the same
/// failure is replaced. Without a `subject`, that is not yet known.
Error checkReplaceable(const std::string &path, const Subject *subject) {
  if (!llvm::sys::fs::is_regular_file(path))
    return Error::success();
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  if (text->empty() || isWorkaroundModule(*text, subject))
    return Error::success();
  return badInput(
      path + (subject ? " works around another failure" : " is no workaround") +
      ", and is never replaced. Choose another path, or remove it.");
}

class Explainer {
public:
  Explainer(const ExplainRequest &request, Observer &observer)
      : request(request), observer(observer),
        compilers(CompilerCache::Workload::OneSearch, observer),
        search(request.search) {
    search.keepsSideFailures = false;
  }

  Expected<ExplainResult> run() {
    Stopwatch stopwatch;
    if (Error error = findFailure())
      return error;
    explanation.kernelBug = input.kernelBug;
    if (input.kernelBug.empty()) {
      if (Error error = findSubject())
        return error;
      explanation = {.failure = subject.failure,
                     .kernelName = subject.kernelName,
                     .compiler = subject.compiler};
      if (Error error = checkReplaceable(request.workaround, &subject))
        return error;
      attempt(rewritePart, &Explainer::nameRewrite);
      attempt(suspectsPart, &Explainer::rankSuspects);
      attempt(workaroundsPart, &Explainer::searchWorkarounds);
      attempt(releasesPart, &Explainer::compareReleases);
    } else {
      for (StringRef part :
           {workaroundsPart, releasesPart, rewritePart, suspectsPart})
        explanation.gaps.push_back(
            {part.str(), "the bug is not the compiler's"});
    }
    auto wrote = writeWorkaround();
    if (Error error = wrote ? writeReport() : wrote.takeError())
      return error;
    return ExplainResult{std::move(explanation), *wrote, stopwatch.seconds()};
  }

private:
  void attempt(StringRef part, Error (Explainer::*work)()) {
    if (Error error = wasInterrupted() ? interrupted() : (this->*work)())
      explanation.gaps.push_back(
          {part.str(), takeReport(std::move(error)).message});
  }

  Error findFailure() {
    if (request.input.isProgram())
      return ExplainedInput::capture(request.input, request.setup, search.jobs,
                                     compilers, observer)
          .moveInto(input);
    input.setup = request.setup;
    if (Error error =
            load(request.input, request.compiler, request.setup, observer)
                .moveInto(input.ir))
      return error;
    return input.ir->checkNotOverwritten({request.workaround, request.report});
  }

  Error reduceOn(const CompilerChoice &choice, Observer &told) {
    bool hasOthers = !request.otherPythons.empty() || !request.releases.empty();
    return ReducedSubject::of(input, choice, search, hasOthers, compilers, told)
        .moveInto(known);
  }

  /// Someone who was sent a log may well have another Triton than the one that
  /// wrote it. So unless they have named the one that fails, the newest of the
  /// releases that does takes its place.
  Error findSubject() {
    Error error = reduceOn(request.compiler, observer);
    if (!error || error.isA<Interruption>() || request.releases.empty() ||
        request.input.isProgram() || !request.compiler.python.empty() ||
        !request.compiler.opt.empty() ||
        !input.ir->choices()[0]->reproducer.needsTriton())
      return error;
    ErrorReport first = takeReport(std::move(error));
    observer.onProgress("Looking for a release on which it fails, since " +
                        first.message);
    if (Error unfetched = fetch(findProgram("python3").value_or("python3"), {}))
      return unfetched;
    for (const CachedRelease &release : llvm::reverse(*cached)) {
      CompilerChoice choice = request.compiler;
      choice.python = release.python;
      input.ir->pick = request.input.pick;
      BatchObserver details(observer, release.version);
      Error there = release.python.empty() ? missing(release.whyMissing)
                                           : reduceOn(choice, details);
      if (!there || there.isA<Interruption>())
        return there;
      ErrorReport why = takeReport(std::move(there));
      first.notes.push_back("On " + release.version + ", " + why.message);
      // It is not known to pass unless it could be tried everywhere.
      if (first.code == ExitCode::Negative)
        first.code = why.code;
    }
    return first.toError();
  }

  /// Sets `cached`, once.
  Error fetch(const std::string &python, ArrayRef<std::string> skipped) {
    return cached ? Error::success()
                  : fetchReleases(python, request.releases, skipped, observer)
                        .moveInto(cached);
  }

  /// Fails unless there is a pass to look into.
  Error checkHasPass() const {
    const Failure &failure = subject.failure;
    if (subject.resource)
      return cannotExplain(
          "the kernel compiles, and is only too large for the GPU");
    if (failure.isInFrontEnd())
      return cannotExplain("the front end fails, before any pass");
    if (isCodegenStage(failure.pass))
      return cannotExplain("it fails in " + failure.pass +
                           ", after Triton's passes");
    if (input.compilation && input.compilation->isTooOldForIr)
      return cannotExplain(subject.compiler.name + " is too old to replay IR");
    if (!reduced)
      return cannotExplain(known.whyUnreduced.empty()
                               ? "it fails outside the passes"
                               : known.whyUnreduced);
    return reduced->failure.outerPass.empty()
               ? cannotExplain("no one pass is to blame")
               : Error::success();
  }

  /// The reduced case has shown its failure within the limit of its trials, but
  /// breakpoints and watching slow it down.
  TrialLimits limitsOfReduced() const {
    constexpr double secondsToWatch = 10;
    bool isHang = reduced->failure.kind == Failure::Kind::Hang;
    return {reduced->limits.seconds + (isHang ? 0 : secondsToWatch),
            reduced->limits.megabytes};
  }

  Error nameRewrite() {
    if (Error error = checkHasPass())
      return error;
    observer.onProgress("Looking into " + reduced->failure.outerPass + ".");
    DetectorContext context = subject.contextFor(
        *whole->oracle, *whole->compiler, observer, "the reduced IR");
    context.limits = limitsOfReduced();
    return findRewrite(reduced->reduction.result, reduced->failure,
                       *whole->oracle, context)
        .moveInto(explanation.rewrite);
  }

  Error rankSuspects() {
    if (Error error = checkHasPass())
      return error;
    return findSuspects(*whole->compiler, reduced->reduction, reduced->failure,
                        explanation.rewrite, limitsOfReduced().forFirstRun())
        .moveInto(explanation.suspects);
  }

  Error checkHasForm() const {
    return subject.forms.empty()
               ? cannotExplain("the failure does not show outside the program, "
                               "which may have changed Triton itself")
               : Error::success();
  }

  Error searchWorkarounds() {
    if (Error error = checkHasForm())
      return error;
    observer.onProgress("Trying workarounds on " + subject.forms[0].describe() +
                        ".");
    WorkaroundSettings settings{.rewrite = explanation.rewrite,
                                .jobs = search.jobs,
                                .shouldStop = search.stopCondition()};
    if (reduced)
      settings.neededPasses = reduced->reduction.neededPasses.passNames();
    if (input.compilation)
      settings.tryInProgram = [&](const Changes &changes,
                                  StringRef module) -> Expected<ProgramTrial> {
        if (!request.rerunsProgram)
          return ProgramTrial{.whyUnchecked = request.whyNotRerun};
        observer.onProgress(
            "  Running the program again, up to the kernel's launch.");
        return tryInProgram(request.input, request.setup, input, changes,
                            module, search.jobs, observer);
      };
    return findWorkarounds(subject, settings, compilers, observer)
        .moveInto(explanation.workarounds);
  }

  /// Adds a row for each release that `--releases` names and `rows` lack.
  Error addCachedReleases(std::vector<ReleaseRow> &rows) {
    auto versions = llvm::to_vector(
        llvm::map_range(rows, std::mem_fn(&ReleaseRow::version)));
    if (Error error = fetch(subject.compiler.hasTritonStages
                                ? subject.compiler.path
                                : findProgram("python3").value_or("python3"),
                            versions))
      return error;
    std::vector<std::string> pythons, expected;
    for (const CachedRelease &release : *cached) {
      if (llvm::is_contained(versions, release.version))
        continue;
      if (release.python.empty()) {
        rows.push_back(
            {.version = release.version, .reason = release.whyMissing});
      } else {
        pythons.push_back(release.python);
        expected.push_back(release.version);
      }
    }
    auto tried = tryReleases(subject, pythons, search.jobs, observer);
    if (!tried)
      return tried.takeError();
    for (auto [row, version] : llvm::zip(*tried, expected)) {
      if (row.version.empty())
        row.version = version;
      rows.push_back(std::move(row));
    }
    return Error::success();
  }

  Error addOtherReleases(std::vector<ReleaseRow> &rows) {
    if (request.otherPythons.empty() && request.releases.empty())
      return cannotExplain("no other release was tried. Add --releases all, "
                           "which downloads wheels, or --python");
    if (Error error = checkHasForm())
      return error;
    if (const KernelForm &best = subject.forms[0];
        best.kind != KernelForm::Kind::Source &&
        !isTtir(best.testCase.reproducer.ir))
      explanation.gaps.push_back(
          {releasesPart.str(),
           "the IR is from the middle of a compilation, so a fix in an earlier "
           "pass does not show. Give the program for that"});
    observer.onProgress("Trying other releases.");
    auto tried =
        tryReleases(subject, request.otherPythons, search.jobs, observer);
    if (!tried)
      return tried.takeError();
    llvm::append_range(rows, *tried);
    return request.releases.empty() ? Error::success()
                                    : addCachedReleases(rows);
  }

  Error compareReleases() {
    if (!subject.compiler.hasTritonStages &&
        !whole->testCase.reproducer.needsTriton())
      return cannotExplain("the input is not Triton's. Try another MLIR with "
                           "`tri-reduce replay --opt`");
    std::vector<ReleaseRow> rows;
    if (!subject.version().empty())
      rows.push_back({subject.version(), subject.compiler.path,
                      ReleaseRow::Status::Fails, subject.failure,
                      subject.forms.empty()
                          ? "the program"
                          : subject.forms[0].describe().str()});
    Error error = addOtherReleases(rows);
    explanation.releases = tabulate(std::move(rows), subject.version());
    return error;
  }

  Expected<bool> writeWorkaround() {
    const std::vector<Workaround> &all = explanation.workarounds;
    if (request.workaround.empty() || all.empty())
      return false;
    if (all[0].module.empty()) {
      explanation.gaps.push_back(
          {workaroundsPart.str(),
           "no module can make the first change, so none was written"});
      return false;
    }
    if (Error error = writeFile(request.workaround, all[0].module))
      return error;
    return true;
  }

  Error writeReport() {
    if (request.report.empty())
      return Error::success();
    std::string section = explanationAsMarkdown(explanation), text;
    std::optional<ScriptResult> script;
    if (input.compilation && input.kernelBug.empty() && !subject.resource &&
        !runsProgram(subject.oracle->stage) && !wasInterrupted())
      if (Error error = reduceScript(*input.compilation, {}, input.setup,
                                     search, "", compilers, observer)
                            .moveInto(script))
        observer.onWarning(takeReport(std::move(error)).message);
    if (script)
      text = script->markdown(reduced ? reduced->report().markdown() : "",
                              section);
    else
      text = reduced ? reduced->report().markdown(section)
                     : titleOf(explanation) + section;
    return writeFile(request.report, text);
  }

  const ExplainRequest &request;
  Observer &observer;
  CompilerCache compilers;
  SearchSettings search;
  ExplainedInput input;
  ReducedSubject known;
  const Subject &subject = known.subject;
  const std::optional<PreparedCase> &whole = known.whole;
  const std::optional<ReduceResult> &reduced = known.reduced;
  std::optional<std::vector<CachedRelease>> cached;
  Explanation explanation;
};

} // namespace

Expected<ExplainResult> explain(const ExplainRequest &request,
                                Observer &observer) {
  const CompileSettings &chosen = request.setup.settings;
  if (request.input.isProgram() &&
      (!request.compiler.opt.empty() || request.setup.pipeline ||
       !chosen.options.empty() || !chosen.environment.empty()))
    return badInput(
        "a program is explained as it compiles by itself. Leave out --opt, "
        "--pipeline, --compile-option and --env, or give its log.");
  // A launch serves to check a workaround, whatever the oracle is.
  Setup withoutLaunch = request.setup;
  withoutLaunch.launchPath.clear();
  if (Error error = withoutLaunch.check())
    return error;
  if (Error error = checkReplaceable(request.workaround, nullptr))
    return error;
  if (Error error = checkOutputs({request.workaround, request.report},
                                 request.input, request.workaround))
    return error;
  return Explainer(request, observer).run();
}

} // namespace trireduce
