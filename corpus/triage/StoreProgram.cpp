#include "corpus/triage/StoreProgram.h"

#include "corpus/triage/StoreCompilation.h"
#include "reducer/driver/LaunchedProgram.h"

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
  InputKey newKey() {
    return {
        (Twine(started) + "|" + Twine(getpid()) + "|" + Twine(++added)).str()};
  }

  Expected<std::string> add(TriagedInput input) {
    input.known.origin = shellJoin(request.input.command);
    auto result = intake.add(input, newKey());
    if (!result)
      return result.takeError();
    observer.onProgress(input.loaded.name + ": " + result->bucket());
    return result->bucket();
  }

  Error addCompilation(const ProgramFailure &failure, size_t index) {
    const Compilation &compilation = program.compilations[index];
    std::string command = shellJoin(request.input.command),
                test = compilation.tests.empty() ? "" : compilation.tests[0],
                name = test.empty() ? command : test;
    auto stored = storeCompilation(
        {program,
         failure,
         index,
         name,
         {compilation.kernelName, test, compilation.target, command},
         newKey(),
         settings.setup},
        intake);
    if (stored)
      observer.onProgress(name + ": " + stored->bucket);
    return stored.takeError();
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
