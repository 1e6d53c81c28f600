#include "corpus/triage/StoreProgram.h"

#include "corpus/triage/Intake.h"
#include "reducer/driver/LaunchedProgram.h"
#include "reducer/driver/ReduceScript.h"

#include <unistd.h>

namespace trireduce {
namespace {

class ProgramIntake {
public:
  ProgramIntake(const StoreProgramRequest &request,
                const CapturedProgram &program, Intake &intake,
                CompilerCache &compilers, Observer &observer)
      : request(request), settings(request.batch), program(program),
        intake(intake), compilers(compilers), observer(observer) {}

  Error addAll() {
    if (program.compilations.empty())
      return program.hasFailure() ? add(replayed({program.output})).takeError()
                                  : Error::success();
    for (const ProgramFailure &failure : program.failures)
      for (size_t index : failure.compilations)
        if (Error error = addCompilation(failure, index))
          return error;
    return Error::success();
  }

  /// Adds the launches that fail, and the kernels that fail on seeded ones.
  Error addLaunches(const LaunchedProgram &launched) {
    for (const LaunchInput &one : llvm::concat<const LaunchInput>(
             launched.failing, launched.unlaunched)) {
      TriagedInput input{one.input};
      input.known.test = one.test;
      input.replay(settings.compilers, one.setup, compilers, observer);
      for (const Unread &part : unreplayedPartsOf(input))
        observer.onWarning(part.reason);
      if (Error error = add(input).takeError())
        return error;
    }
    return Error::success();
  }

private:
  TriagedInput replayed(TriagedInput input) {
    input.replayEach(settings.compilers, settings.setup, compilers, observer);
    return input;
  }

  /// Each run of a program counts again, as stdin does.
  Expected<std::string> add(TriagedInput input) {
    input.known.origin = shellJoin(request.input.command);
    std::string key =
        (Twine(started) + "|" + Twine(getpid()) + "|" + Twine(++added)).str();
    auto result = intake.add(input, {key});
    if (!result)
      return result.takeError();
    observer.onProgress(input.loaded.name + ": " + result->bucket());
    return result->bucket();
  }

  Error addCompilation(const ProgramFailure &failure, size_t index) {
    const Compilation &compilation = program.compilations[index];
    TriagedInput input{program.inputOf(index)};
    input.loaded.name = compilation.tests.empty()
                            ? shellJoin(request.input.command)
                            : compilation.tests[0];
    input.loaded.diagnosis = {};
    input.known = {compilation.kernelName,
                   compilation.tests.empty() ? "" : compilation.tests[0],
                   compilation.target};
    input = replayed(std::move(input));
    // Without IR that fails, what the script or the program showed has to do.
    if (!input.failing()) {
      input.loaded.input = {};
      for (BatchReplay &replay : input.replays)
        replay.reproducer.reset();
      if (failure.failure)
        input.replays = {
            {.compiler = failure.compiler, .failure = failure.failure}};
      else
        input.loaded.diagnosis.problems = {
            {.stage = compilation.stage == frontEndStage ? Stage::Frontend
                                                         : Stage::Pass,
             .cause = failure.reason,
             .key = compilation.cause,
             .rule = "exception"}};
    }
    auto bucket = add(input);
    if (!bucket || *bucket == noBucket || intake.hasScript(*bucket) ||
        !settings.reduces)
      return bucket.takeError();

    BatchObserver details(observer, input.loaded.name);
    auto script = reduceScript(
        compilation, settings.compilers.at(0), settings.setup,
        {.jobs = settings.jobs, .maxSeconds = settings.reduceSeconds},
        /*output=*/"", compilers, details);
    if (script)
      return intake.addScript(*bucket, *script);
    if (script.errorIsA<Interruption>())
      return script.takeError();
    ErrorReport why = takeReport(script.takeError());
    observer.onWarning(input.loaded.name + ": " + why.message);
    if (isMachinesFault(why))
      intake.shortage = why;
    return Error::success();
  }

  const StoreProgramRequest &request;
  const BatchSettings &settings;
  const CapturedProgram &program;
  Intake &intake;
  CompilerCache &compilers;
  Observer &observer;
  const int64_t started = Event::now("", {}).time;
  size_t added = 0;
};

Expected<StoredProgram> publishProgram(const StoreProgramRequest &request,
                                       Intake &intake, CapturedProgram program,
                                       bool isComplete, Observer &observer) {
  if (intake.shortage)
    observer.onWarning("some failures were not replayed or not reduced: " +
                       intake.shortage->message);
  auto summary = publish(intake.store, request.store, observer);
  if (!summary)
    return summary.takeError();
  return StoredProgram{std::move(program), std::move(*summary),
                       isComplete && !intake.shortage};
}

Expected<StoredProgram> storeLaunches(const StoreProgramRequest &request,
                                      Intake &intake, CompilerCache &compilers,
                                      Observer &observer) {
  const BatchSettings &settings = request.batch;
  auto launched = LaunchedProgram::run(request.input, settings.setup,
                                       settings.jobs, observer);
  if (!launched)
    return launched.takeError();
  if (Error error =
          ProgramIntake(request, launched->program, intake, compilers, observer)
              .addLaunches(*launched))
    return error;
  bool isEmpty = launched->launches == 0 && launched->unlaunched.empty();
  if (isEmpty)
    observer.onWarning(
        "the program launched no kernel, so nothing was checked");
  return publishProgram(request, intake, std::move(launched->program),
                        !isEmpty && !launched->isIncomplete, observer);
}

} // namespace

Expected<StoredProgram> storeProgram(const StoreProgramRequest &request,
                                     Observer &observer) {
  const BatchSettings &settings = request.batch;
  CompilerCache compilers(CompilerCache::Workload::Batch, observer);
  auto intake = Intake::open(request.store, settings, compilers, observer);
  if (!intake)
    return intake.takeError();
  if (const OracleKind *oracle = settings.setup.oracle;
      oracle && runsProgram(oracle->stage))
    return storeLaunches(request, *intake, compilers, observer);
  auto program = CapturedProgram::run(request.input, settings.setup, observer);
  if (!program)
    return program.takeError();
  if (Error error = program->classify(settings.compilers.at(0), settings.setup,
                                      compilers, observer))
    return error;
  if (!program->hasFailure() &&
      (!program->exitedWell() || !program->sawCompilation)) {
    ErrorReport why = takeReport(program->explainNoFailure());
    observer.onWarning(why.message);
    for (const std::string &note : why.notes)
      observer.onWarning(note);
  }
  if (Error error =
          ProgramIntake(request, *program, *intake, compilers, observer)
              .addAll())
    return error;
  bool hasRun =
      program->exitedWell() || program->sawCompilation || program->hasFailure();
  return publishProgram(request, *intake, std::move(*program), hasRun,
                        observer);
}

} // namespace trireduce
