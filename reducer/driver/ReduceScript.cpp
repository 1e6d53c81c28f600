#include "reducer/driver/ReduceScript.h"

#include "reducer/driver/PassesOn.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

Error noScript(const Twine &why) {
  return asRejection(badInput("there is no Python reproducer: " + why + "."));
}

/// Returns the settings of `setup` that differ from the compilation's, and that
/// a script can hold.
CompileSettings overridesFor(const Compilation &compilation,
                             const Setup &setup) {
  CompileSettings chosen = setup.settings;
  if (chosen.target == compilation.target)
    chosen.target.clear();
  std::erase_if(chosen.environment, [](const auto &variable) {
    return namesFile(variable.second);
  });
  return chosen;
}

Error explainMismatch(const Compilation &compilation, const Failure &failure) {
  if (!compilation.losses.empty())
    return noScript(llvm::join(compilation.losses, "; ") +
                    ". A script cannot hold that");
  return noScript("on its own, the kernel " +
                  (failure ? "fails in another way (" + failure.headline() + ")"
                           : "compiles") +
                  ". The program may have changed Triton itself, as a hook or "
                  "an override does");
}

std::vector<ProgramLine> inProgram(ArrayRef<ScriptLine> lines,
                                   const Compilation &compilation) {
  std::vector<ProgramLine> mapped;
  for (const ScriptLine &line : lines)
    if (auto origin = compilation.origins.find(line.line);
        origin != compilation.origins.end())
      mapped.emplace_back(origin->second).text =
          line.text.empty() ? origin->second.text : line.text;
  return mapped;
}

/// Finds the line of the user's program at which `result.failure` arises.
Error locate(const Compilation &compilation, const Kernel &kernel,
             Compiler &compiler, ScriptEditor &editor, ScriptResult &result) {
  Failure &failure = result.failure;
  unsigned line = 0;
  if (failure.file == "<input>") {
    failure.file.clear();
    line = std::exchange(failure.line, 0);
  }
  if (line == 0 && (!failure.isInFrontEnd() ||
                    failure.kind == Failure::Kind::FrontendVerifier))
    return Error::success();
  auto trace = traceFrontEnd(compiler, kernel, result.limits);
  auto path = trace
                  ? editor.explain(kernel.script, *trace, failure.message, line)
                  : trace.takeError();
  if (!path)
    return path.takeError();
  result.calls = inProgram(path->calls, compilation);
  // After the front end, no one value is at fault.
  if (failure.isInFrontEnd()) {
    result.value = path->value;
    result.history = inProgram(path->history, compilation);
  }
  return Error::success();
}

} // namespace

Expected<ScriptResult>
reduceScript(const Compilation &compilation, const CompilerChoice &choice,
             const Setup &setup, const SearchSettings &search, StringRef output,
             CompilerCache &compilers, Observer &observer) {
  Stopwatch stopwatch;
  std::function<bool()> shouldStop = search.stopCondition();
  if (!compilation.kernel)
    return noScript(compilation.losses.empty()
                        ? "the program ran these passes by itself"
                        : llvm::join(compilation.losses, "; "));
  auto [python, kernel] = kernelFor(compilation, choice, setup);
  Expected<Compiler &> compiler = compilers.get(python, kernel);
  auto editor = compiler ? ScriptEditor::open(compiler->info().path)
                         : compiler.takeError();
  CompileSettings overrides = overridesFor(compilation, setup);
  auto input = editor ? (*editor)->configure(kernel.script, overrides)
                      : editor.takeError();
  if (!input)
    return input.takeError();
  bool isAsCaptured = overrides == CompileSettings() && choice.python.empty();
  kernel.script = input->text;
  kernel.variables = input->variables;
  kernel.target =
      overrides.target.empty() ? compilation.target : overrides.target;

  const OracleKind &oracle = oracleFor(OracleStage::Codegen);
  DetectorContext context{.compiler = *compiler,
                          .stage = oracle.stage,
                          .observer = observer,
                          .inputName = "the script",
                          .limits = setup.limits,
                          .match = search.match,
                          .jobs = search.jobs};
  auto detector = oracle.createDetector(context);
  auto found = detector ? (*detector)->createOracle({.kernel = kernel})
                        : detector.takeError();
  if (found.errorIsA<Rejection>())
    return noScript(toString(found.takeError()));
  if (!found)
    return found.takeError();
  if (!*found && !isAsCaptured)
    return makeError(ExitCode::Negative, "the kernel does not fail on " +
                                             compiler->info().name +
                                             " with these settings.");
  Failure failure = *found ? (*found)->failure : Failure();
  if (!*found || (isAsCaptured && !isAsRecorded(failure, compilation)))
    return explainMismatch(compilation, failure);
  Baseline &baseline = **found;
  std::string passesOn;
  if (!search.passesOn.empty())
    if (Error error = requirePassingOn(search.passesOn, oracle, context,
                                       compilers, baseline)
                          .moveInto(passesOn))
      return error;
  observer.onProgress("Found in the Python source: " + failure.headline());

  ScriptResult result{
      .failure = std::move(failure),
      .compiler = compiler->info(),
      .limits = {baseline.oracle->timeLimit(), setup.limits.megabytes},
      .config = compilation.config,
      .target = kernel.target,
      .torchVersion = compilation.torchVersion};
  // A variable that is added moves every line, so the places would be wrong.
  if (overrides.environment.empty())
    if (Error error = unlessRejected(
            locate(compilation, kernel, *compiler, **editor, result)))
      return error;
  if (result.calls.empty() && isAsCaptured)
    result.calls = compilation.calls;
  bool isSaved = false;
  auto save = [&](const TestCase &best) {
    isSaved = !output.empty();
    return isSaved ? best.write(output) : Error::success();
  };
  if (Error error = reduceKernel(*compiler, **editor, baseline, *input,
                                 {search.select(allScriptMoves()), search.jobs,
                                  setup.limits.megabytes, shouldStop, save},
                                 observer)
                        .moveInto(result.reduction)) {
    ErrorReport report = takeReport(std::move(error));
    if (isSaved)
      report.message +=
          " " + output.str() + " holds the last script that failed in a trial.";
    return report.toError();
  }
  if (!passesOn.empty())
    result.reduction.notes.push_back("the script compiles on " + passesOn);
  if (baseline.rate)
    result.reduction.notes.push_back(
        "the kernel is flaky: it " + baseline.rate->describe() +
        ". Set TRITON_ALWAYS_COMPILE=1, or Triton caches a run that passes");
  result.seconds = stopwatch.seconds();
  return result;
}

} // namespace trireduce
