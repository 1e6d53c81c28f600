#include "corpus/fuzz/ExplainFinds.h"

#include "corpus/triage/Recheck.h"
#include "reducer/driver/Explain.h"
#include "reducer/report/ExplanationText.h"
#include "support/Files.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

/// An explanation has several searches, and parts that cannot be cut short.
constexpr double searchesPerExplanation = 4, leastSeconds = 6;

/// A script in the store may be anyone's, so only one of this run's is run.
Expected<ExplainRequest> requestFor(const Bucket &bucket, StringRef script,
                                    const TempFolder &folder, FuzzRun &run) {
  const BatchSettings &settings = run.settings;
  ExplainRequest request{
      .setup = {.trustsPassOptions = settings.setup.trustsPassOptions,
                .limits = settings.setup.limits},
      .search = {.jobs = settings.jobs, .maxSeconds = settings.reduceSeconds},
      .rerunsProgram = false,
      .whyNotRerun = "the script launches nothing"};
  if (std::optional<double> left = run.secondsLeft())
    request.search.maxSeconds =
        std::min(settings.reduceSeconds, *left / searchesPerExplanation);
  for (const CompilerChoice &other : llvm::drop_begin(settings.compilers))
    request.otherPythons.push_back(other.python);
  if (script.empty()) {
    const Reduced &reduced = bucket.reduced.value();
    request.input.path = run.intake->store.reproducerPathOf(reduced);
    request.compiler = settings.compilers.at(0);
    request.compiler.allowUnregistered |= reduced.allowsUnregistered;
    if (Error error = setupFor(reduced, request.input.path, request.setup)
                          .moveInto(request.setup))
      return error;
    return request;
  }
  request.input.command = {run.python, folder.file("repro.py")};
  if (bucket.first.kind == nameOf(Failure::Kind::Hang))
    request.setup.limits.seconds = run.limits().seconds;
  if (Error error = writeFile(request.input.command[1], script))
    return error;
  return request;
}

/// Returns the bucket's report with `section` in it, before the versions.
Expected<std::string> reportWith(StringRef section, const Bucket &bucket,
                                 const Store &store) {
  auto report = store.readReport(bucket);
  if (!report)
    return report;
  size_t versions =
      report->rfind(bucket.scripted ? environmentHeading : "\n## Versions\n");
  return report->insert(std::min(versions, report->size()), section);
}

Error explainBucket(const Bucket &bucket, StringRef script, FuzzRun &run) {
  const Store &store = run.intake->store;
  BatchObserver details(run.observer, bucket.id);
  auto folder = TempFolder::create();
  auto request =
      folder ? requestFor(bucket, script, *folder, run) : folder.takeError();
  auto result = request ? explain(*request, details) : request.takeError();
  auto report = result ? reportWith(explanationAsMarkdown(result->explanation),
                                    bucket, store)
                       : result.takeError();
  // After an interrupt, it would lack parts for good.
  if (wasInterrupted())
    return report.takeError();
  if (!report) {
    run.observer.onWarning(bucket.id + " is not explained: " +
                           takeReport(report.takeError()).message);
    return Error::success();
  }
  std::string text = formatTable(describe(result->explanation));
  Explained added;
  if (Error error = store.addFolder(bucket.id, shortHash(*report, 12))
                        .moveInto(added.folder))
    return error;
  if (Error error = writeFile(store.pathOf(added.path()), text))
    return error;
  if (Error error =
          writeFile(store.pathOf(added.folder) + "/report.md", *report))
    return error;
  run.observer.onProgress("Explained " + bucket.id + " in " +
                          formatSeconds(result->seconds));
  return store.addNote(Event::now(bucket.id, std::move(added)));
}

/// Returns the script that this run has for the bucket, which may be "", if it
/// has added to it.
std::optional<std::string> findIn(const FuzzRun &run, Bucket bucket) {
  bucket.aliases.insert(bucket.id);
  for (const std::string &id : bucket.aliases)
    if (auto found = run.finds.find(id); found != run.finds.end())
      return found->second;
  return std::nullopt;
}

} // namespace

Error explainFinds(FuzzRun &run) {
  if (!run.request.explains || !run.settings.reduces || wasInterrupted())
    return Error::success();
  // Damage is told of when the store is published.
  Observer silent;
  auto buckets = run.intake->store.buckets(silent);
  if (!buckets)
    return buckets.takeError();
  size_t left = 0;
  for (const Bucket &bucket : *buckets) {
    std::optional<std::string> script = findIn(run, bucket);
    if (!script || bucket.explained || (script->empty() && !bucket.reduced))
      continue;
    if (wasInterrupted() ||
        run.secondsLeft().value_or(leastSeconds) < leastSeconds)
      ++left;
    else if (Error error = explainBucket(bucket, *script, run))
      return error;
  }
  if (left > 0)
    run.observer.onWarning("the run ended before it explained " +
                           countOf(left, "bucket") +
                           ". A later run that meets them will.");
  return Error::success();
}

} // namespace trireduce
