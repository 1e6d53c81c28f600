#include "oracles/script/ScriptOracle.h"

#include "oracles/failure/Replay.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Process.h"

#include "llvm/Support/FileSystem.h"

namespace trireduce {
namespace {

class ScriptOracle : public Oracle {
public:
  ScriptOracle(Compiler &compiler, std::string script, Limits limits)
      : compiler(compiler), script(std::move(script)),
        limits(std::move(limits)) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override {
    auto printed = compiler.run(Job::toCustomForm(candidate.reproducer),
                                {limits.seconds, limits.megabytes, cancelled});
    if (!printed)
      return printed.takeError();
    if (printed->passed())
      return confirm(candidate.withIr(std::move(printed->output)), cancelled);
    Failure failure = classify(*printed);
    if (failure.beforePasses)
      return Verdict{.failure = std::move(failure)};
    return Verdict{.reason = "it cannot be printed: " + failure.headline()};
  }

  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    // Each trial has a folder, since scripts write beside their argument.
    auto folder = TempFolder::create();
    if (!folder)
      return folder.takeError();
    std::string path = folder->file("candidate.mlir");
    if (Error error = result.write(path))
      return error;
    Command command{{script, path}, result.reproducer.settings.environment};
    command.environment["TMPDIR"] = folder->path();
    // A captured search path finds Triton, and the script may need its own too.
    if (auto captured = command.environment.find(searchPathVariable);
        captured != command.environment.end())
      captured->second =
          prependedToVariable(searchPathVariable, captured->second);
    Stopwatch stopwatch;
    auto finished =
        runToEnd(command, "", {limits.seconds, limits.megabytes, cancelled});
    if (!finished)
      return finished.takeError();
    std::string reason = objectionOf(*finished);
    return Verdict{.interesting = reason.empty(),
                   .seconds = stopwatch.seconds(),
                   .reason = reason};
  }

  double timeLimit() const override { return limits.seconds; }
  void setTimeLimit(double seconds) { limits.seconds = seconds; }

private:
  /// Returns an empty string if the script exited with 0.
  static std::string objectionOf(const ProcessResult &finished) {
    if (finished.stop != Stop::Done)
      return "the script was stopped at a limit";
    if (finished.status.signal != 0)
      return "the script ended by signal " +
             std::to_string(finished.status.signal);
    return finished.status.code == 0 ? ""
                                     : "the script exited with " +
                                           std::to_string(finished.status.code);
  }

  Compiler &compiler;
  const std::string script;
  Limits limits;
};

} // namespace

Expected<Baseline> createScriptOracle(const DetectorContext &context,
                                      StringRef script, const TestCase &input) {
  // The script may run passes of its own; our compiler only has to read the IR.
  Limits limits = context.limits.forFirstRun();
  if (auto read = replayInput(
          context.compiler, input.reproducer.withPipeline({}),
          CompileStage::Passes, limits, context.inputName, context.logLines);
      !read)
    return read.takeError();
  std::optional<std::string> path =
      findProgram(script.contains('/') || !llvm::sys::fs::exists(script)
                      ? script.str()
                      : "./" + script.str());
  if (!path)
    return badInput("--test " + script +
                    " is not an executable file. Check the path, and run "
                    "chmod +x on it.");
  auto oracle = std::make_unique<ScriptOracle>(context.compiler, *path, limits);
  auto verdict = oracle->judge(input, wasInterrupted);
  if (!verdict)
    return verdict.takeError();
  if (wasInterrupted())
    return interrupted();
  if (!verdict->interesting)
    return makeError(ExitCode::Negative,
                     "the input is not interesting: " + script +
                         " did not exit with 0 for it. Run the script on the "
                         "input to see why.");
  // A script may wait on its own account, so it gets more room than a compiler.
  if (!context.limits.seconds)
    oracle->setTimeLimit(std::max(10.0, 10 * verdict->seconds));
  return Baseline{.testCase = input, .oracle = std::move(oracle)};
}

} // namespace trireduce
