#include "reducer/driver/ReduceProgram.h"

#include "reducer/driver/LaunchedProgram.h"
#include "reducer/driver/Outputs.h"
#include "support/Files.h"
#include "support/Interrupt.h"

namespace trireduce {
namespace {

/// Returns why no script can be held to the condition of `request`, or "".
StringRef whyOnlyIr(const ReduceRequest &request) {
  const Setup &setup = request.setup;
  if (!request.search.script.empty())
    return "--test judges IR";
  if (setup.pipeline)
    return "--pipeline runs on IR";
  if (!request.compiler.opt.empty())
    return "--opt takes only IR";
  return setup.oracle && runsProgram(setup.oracle->stage)
             ? "that oracle runs IR"
             : "";
}

Error noIr(const Compilation &compilation) {
  if (compilation.isTooOldForIr)
    return asRejection(missing(
        "there is no IR reproducer: Triton " + compilation.tritonVersion +
        " is too old to replay IR. 3.3.1 is the first that can."));
  std::string where = compilation.stage == frontEndStage
                          ? "in the front end, before any pass"
                          : "outside the passes";
  if (!compilation.cause.empty())
    where += " (" + printable(compilation.cause, 400) + ")";
  return makeError(ExitCode::Negative,
                   "there is no IR reproducer: the compilation failed " +
                       where + ".");
}

class ProgramReducer {
public:
  ProgramReducer(const ReduceRequest &request, CapturedProgram program,
                 Observer &observer)
      : request(request), observer(observer),
        compilers(request.search.workload(), observer),
        result{std::move(program)} {}

  Expected<ProgramResult> run() {
    if (Error error = choose())
      return error;
    const ReduceOutputs &asked = request.outputs;
    bool wantsIr = !asked.reproducer.empty(),
         wantsScript = !asked.script.empty();
    // A report leads with the script, and a lit test is made of the IR.
    if (wantsIr)
      reduceIr(asked.reproducer);
    if (wantsScript || !asked.report.empty() || !result.ir)
      reduceScript(wantsScript || result.ir ? asked.script
                                            : defaultScriptFor(request.input));
    if (!wantsIr && (!result.script || !asked.litTest.empty()))
      reduceIr(result.script ? "" : defaultOutputFor(request.input));
    if (!result.ir && !result.script)
      return wasInterrupted() ? interrupted()
             : wantsIr        ? explainNothing(*whyNoIr, *whyNoScript)
                              : explainNothing(*whyNoScript, *whyNoIr);

    // Where both were asked for, it is no fault that one does not exist.
    if (!wantsIr && whyNoScript)
      result.shortfall = std::exchange(whyNoScript, std::nullopt);
    else if (whyNoIr &&
             (!wantsScript || !asked.litTest.empty() ||
              !(whyNoIr->isRejection || whyNoIr->code == ExitCode::Negative)))
      result.shortfall = std::exchange(whyNoIr, std::nullopt);
    if (wasInterrupted())
      result.shortfall.reset();
    // That the front end has no IR goes without saying.
    if (result.script && result.script->failure.isInFrontEnd())
      whyNoIr.reset();
    for (const std::optional<ErrorReport> &why : {whyNoIr, whyNoScript})
      if (why && why->code != ExitCode::Interrupted)
        observer.onWarning(why->message);
    // A single compilation was not replayed to be chosen.
    if (std::vector<ProgramFailure> &failures = result.program.failures;
        failures.empty() && result.chosen)
      failures = {{.failure = result.script ? result.script->failure
                                            : result.ir->failure,
                   .compilations = {*result.chosen}}};
    result.explainCommand = commandToExplain(request);
    if (Error error = writeReport())
      return error;
    return std::move(result);
  }

private:
  Error choose() {
    CapturedProgram &program = result.program;
    const std::vector<Compilation> &all = program.compilations;
    // A single one needs no replay to be chosen, unless it may be no failure.
    if (program.failures.empty() &&
        (all.size() > 1 ||
         (all.size() == 1 && all[0].fate == Compilation::Fate::Unfinished)))
      if (Error error = program.classify(request.compiler, request.setup,
                                         compilers, observer))
        return error;
    if (!program.hasFailure())
      return program.explainNoFailure();
    size_t pick = request.input.pick;
    if (all.empty())
      return program.output.choose(pick, observer);
    if (Error error = program.checkPick(pick))
      return error;
    if (program.exitedWell())
      observer.onWarning(
          "the program exited with 0, but a compilation in it failed");
    result.chosen = pick > 0 ? pick - 1 : program.lead();
    for (const auto &[line, place] : compilation().origins)
      if (Error error = checkIsNoOutput(place.file, request.outputs.all()))
        return error;
    return Error::success();
  }

  /// Tells all that is known of a failure of which nothing could be written.
  Error explainNothing(ErrorReport first, const ErrorReport &second) const {
    if (second.message != first.message)
      first.notes.push_back(second.message);
    if (!result.chosen)
      return first.toError();
    for (const ProgramLine &call : llvm::reverse(compilation().calls))
      first.notes.push_back("at " + call.str());
    if (compilation().fate == Compilation::Fate::Unfinished)
      first.notes.push_back(
          "The program ended with " + result.program.describeStatus() +
          " while it was compiling " + compilation().kernelName + ".");
    return first.toError();
  }

  /// A default path that takes the place of a missing result is new to the
  /// checks of the request.
  Error checkAdded(const std::string &path) const {
    std::vector<std::string> paths = request.outputs.all();
    if (llvm::is_contained(paths, path))
      return Error::success();
    paths.push_back(path);
    return checkOutputs(paths, request.input);
  }

  const Compilation &compilation() const {
    return result.program.compilations[result.chosen.value()];
  }

  Error reduceAndWriteIr(const std::string &path) {
    if (result.chosen && !compilation().ir)
      return noIr(compilation());
    if (Error error = checkAdded(path))
      return error;
    ReduceRequest ofIr = request;
    ofIr.outputs = {.reproducer = path, .litTest = request.outputs.litTest};
    const CapturedProgram &program = result.program;
    if (Error error =
            reduceAndWrite(result.chosen ? program.inputOf(*result.chosen)
                                         : program.output,
                           ofIr, compilers, observer)
                .moveInto(result.ir))
      return error;
    result.written.reproducer = path;
    result.written.litTest = ofIr.outputs.litTest;
    return Error::success();
  }

  void reduceIr(const std::string &path) {
    if (Error error = reduceAndWriteIr(path))
      whyNoIr = takeReport(std::move(error));
  }

  Error reduceAndWriteScript(const std::string &path) {
    if (wasInterrupted())
      return interrupted();
    if (StringRef why = whyOnlyIr(request); !why.empty())
      return badInput("there is no Python reproducer: " + why + ".");
    if (!result.chosen)
      return badInput("there is no Python reproducer: no compilation was "
                      "recorded, as under Python's -I, -E or -S.");
    if (Error error = checkAdded(path))
      return error;
    auto reduced = trireduce::reduceScript(
        compilation(), request.compiler, request.setup, request.search,
        isStream(path) ? "" : path, compilers, observer);
    if (!reduced)
      return reduced.takeError();
    if (!path.empty())
      if (Error error = writeFile(path, reduced->reduction.result.script))
        return error;
    result.script = std::move(*reduced);
    result.written.script = path;
    return Error::success();
  }

  void reduceScript(const std::string &path) {
    if (Error error = reduceAndWriteScript(path))
      whyNoScript = takeReport(std::move(error));
  }

  Error writeReport() {
    const std::string &path = result.written.report = request.outputs.report;
    if (path.empty())
      return Error::success();
    std::string ofIr = result.ir ? result.ir->report().markdown() : "";
    return writeFile(path,
                     result.script ? result.script->markdown(ofIr) : ofIr);
  }

  const ReduceRequest &request;
  Observer &observer;
  CompilerCache compilers;
  ProgramResult result;
  std::optional<ErrorReport> whyNoIr, whyNoScript;
};

Expected<ProgramResult> reduceLaunch(const ReduceRequest &request,
                                     Observer &observer) {
  CompilerCache compilers(request.search.workload(), observer);
  auto launched = LaunchedProgram::run(request.input, request.setup,
                                       request.search.jobs, observer);
  if (!launched)
    return launched.takeError();
  auto chosen = launched->choose(request.input.pick);
  if (!chosen)
    return chosen.takeError();
  ReduceRequest ofLaunch = request;
  ofLaunch.setup = chosen->setup;
  ProgramResult result{.program = std::move(launched->program),
                       .explainCommand = commandToExplain(request),
                       .written = request.outputs};
  std::string &script = result.written.script;
  ofLaunch.outputs.script.clear();
  if (Error error = reduceAndWrite(chosen->input, ofLaunch, compilers, observer)
                        .moveInto(result.ir))
    return error;
  // The script of a fault would have nothing to show.
  if (!result.ir->failure.isMiscompile())
    script.clear();
  if (!script.empty())
    if (Error error = writeLaunchScript(*result.ir, request.outputs.reproducer,
                                        script, compilers, observer))
      return error;
  return result;
}

} // namespace

Expected<ProgramResult> reduceProgram(const ReduceRequest &request,
                                      Observer &observer) {
  if (Error error = checkRequest(request, observer))
    return error;
  if (StringRef why = whyOnlyIr(request);
      !why.empty() && request.outputs.reproducer.empty())
    return badInput("a script cannot be reduced in that way: " + why +
                    ". Give --emit mlir.");
  if (request.setup.oracle && runsProgram(request.setup.oracle->stage))
    return reduceLaunch(request, observer);
  auto program = CapturedProgram::run(request.input, request.setup, observer);
  if (!program)
    return program.takeError();
  return reduceCaptured(request, std::move(*program), observer);
}

Expected<ProgramResult> reduceCaptured(const ReduceRequest &request,
                                       CapturedProgram program,
                                       Observer &observer) {
  return ProgramReducer(request, std::move(program), observer).run();
}

} // namespace trireduce
