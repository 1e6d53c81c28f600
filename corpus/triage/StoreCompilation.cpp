#include "corpus/triage/StoreCompilation.h"

#include "reducer/driver/ReduceScript.h"

namespace trireduce {
namespace {

TriagedInput replayed(const FailedCompilation &failed, Intake &intake) {
  const Compilation &compilation = failed.program.compilations[failed.index];
  TriagedInput input{failed.program.inputOf(failed.index)};
  input.loaded.name = failed.name;
  input.loaded.diagnosis = {};
  input.known = failed.where;
  input.replayEach(intake.settings.compilers, failed.setup, intake.compilers,
                   intake.observer);
  if (input.failing())
    return input;
  // Without IR that fails, what the script or the program showed has to do.
  input.loaded.input = {};
  for (BatchReplay &replay : input.replays)
    replay.reproducer.reset();
  if (const ProgramFailure &failure = failed.failure; failure.failure)
    input.replays = {
        {.compiler = failure.compiler, .failure = failure.failure}};
  else
    input.loaded.diagnosis.problems = {
        {.stage =
             compilation.stage == frontEndStage ? Stage::Frontend : Stage::Pass,
         .cause = failure.reason,
         .key = compilation.cause,
         .rule = "exception"}};
  return input;
}

} // namespace

Expected<StoredCompilation> storeCompilation(const FailedCompilation &failed,
                                             Intake &intake) {
  const BatchSettings &settings = intake.settings;
  TriagedInput input = replayed(failed, intake);
  auto added = intake.add(input, failed.key, failed.secondsLeft());
  if (!added)
    return added.takeError();
  StoredCompilation stored{added->bucket()};
  if (stored.bucket == noBucket || intake.hasScript(stored.bucket) ||
      !settings.reduces || !failed.reducesScript)
    return stored;

  BatchObserver details(intake.observer, failed.name);
  double seconds =
      std::min(settings.reduceSeconds,
               failed.secondsLeft().value_or(settings.reduceSeconds));
  auto script = reduceScript(failed.program.compilations[failed.index],
                             settings.compilers.at(0), failed.setup,
                             {.jobs = settings.jobs, .maxSeconds = seconds},
                             /*output=*/"", intake.compilers, details);
  if (script.errorIsA<Interruption>())
    return script.takeError();
  if (!script) {
    ErrorReport why = takeReport(script.takeError());
    intake.observer.onWarning(failed.name + ": " + why.message);
    if (isMachinesFault(why))
      intake.shortage = why;
    return stored;
  }
  stored.script = script->reduction.result.script;
  if (Error error = intake.addScript(stored.bucket,
                                     {.tokens = script->reduction.tokensAfter},
                                     stored.script, script->markdown()))
    return error;
  return stored;
}

} // namespace trireduce
