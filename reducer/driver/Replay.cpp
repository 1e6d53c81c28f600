#include "reducer/driver/Replay.h"

#include "reducer/driver/Prepare.h"

namespace trireduce {
namespace {

Error replayOn(const LoadedInput &loaded, const CompilerChoice &choice,
               const Setup &setup, Observer &observer, ReplayResult &result) {
  // Each compiler ends before the next one starts.
  CompilerCache compilers(CompilerCache::Workload::OneInput, observer);
  Preparer preparer(loaded, choice, setup, compilers, observer);
  auto prepared = preparer.prepareFailing();
  if (const Compiler *compiler = preparer.latestCompiler())
    result.compiler = compiler->info();
  if (!prepared)
    return prepared.takeError();
  result.resolved = prepared->resolved;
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
  const Problem &logged = loaded.diagnosis.lead();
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
  for (const CompilerChoice &choice : request.compilers) {
    ReplayResult result{{.name = "no Triton", .path = choice.python}};
    Error error = replayOn(*loaded, choice, request.setup, observer, result);
    if (error.isA<Interruption>())
      return error;
    if (error)
      result.error = takeReport(std::move(error));
    results.push_back(std::move(result));
  }
  return results;
}

} // namespace trireduce
