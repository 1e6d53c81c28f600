#include "reducer/driver/Replay.h"

#include "reducer/driver/Prepare.h"

namespace trireduce {
namespace {

/// Sets `pick` to the number of the reproducer that it has replayed.
Error replayOn(const LoadedInput &loaded, const CompilerChoice &choice,
               const Setup &setup, Observer &observer, ReplayResult &result,
               size_t &pick) {
  // Each compiler ends before the next one starts.
  CompilerCache compilers(CompilerCache::Workload::OneInput, observer);
  Preparer preparer(loaded, choice, setup, compilers, observer);
  auto prepared = preparer.prepareFailing();
  if (const Compiler *compiler = preparer.latestCompiler())
    result.compiler = compiler->info();
  if (!prepared)
    return prepared.takeError();
  result.resolved = prepared->resolved;
  result.skippedLaunch = prepared->skippedLaunch;
  pick = loaded.numberOf(*prepared->source);
  prepared->warnOfDifferences(observer);

  Stopwatch stopwatch;
  auto detector =
      prepared->oracle->createDetector(preparer.contextFor(*prepared));
  if (!detector)
    return detector.takeError();
  if (Error error = (*detector)
                        ->detect(prepared->testCase, setup.limits.forFirstRun())
                        .moveInto(result.failure))
    return error;
  result.seconds = stopwatch.seconds();
  if (!result.failure)
    result.explanation =
        (*detector)->explainPassing(prepared->testCase, prepared->resolved);
  const Problem &logged = loaded.diagnosis.closestTo(result.failure);
  if (logged.stage != Stage::None)
    result.agreement = compare(logged, result.failure);
  if (std::string difference = explainDifference(logged, result.failure);
      !difference.empty())
    observer.onWarning(difference);
  return Error::success();
}

} // namespace

Expected<std::vector<ReplayResult>> replay(const ReplayRequest &request,
                                           Observer &observer) {
  if (Error error = request.setup.check())
    return error;
  auto loaded =
      load(request.input, request.compilers.at(0), request.setup, observer);
  if (!loaded)
    return loaded.takeError();
  std::vector<ReplayResult> results;
  std::optional<ReplayResult> firstFailing;
  size_t failingIndex = 0;
  while (results.size() < request.compilers.size()) {
    if (firstFailing && results.size() == failingIndex) {
      results.push_back(*firstFailing);
      continue;
    }
    const CompilerChoice &choice = request.compilers[results.size()];
    ReplayResult result{{.name = "no Triton", .path = choice.python}};
    size_t pick = 0;
    Error error =
        replayOn(*loaded, choice, request.setup, observer, result, pick);
    if (error.isA<Interruption>())
      return error;
    if (error)
      result.error = takeReport(std::move(error));
    if (!result.failure || loaded->choices().size() == 1) {
      results.push_back(std::move(result));
      continue;
    }
    // The first failure decides which reproducer every row is about, also those
    // before it.
    loaded->pick = pick;
    failingIndex = results.size();
    firstFailing = std::move(result);
    results.clear();
  }
  return results;
}

} // namespace trireduce
