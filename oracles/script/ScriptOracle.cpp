#include "oracles/script/ScriptOracle.h"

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

  Expected<Verdict> judge(const Reproducer &candidate,
                          const Cancelled &cancelled) override {
    auto printed = compiler.run(Job::toCustomForm(candidate.ir),
                                {limits.seconds, limits.megabytes, cancelled});
    if (!printed)
      return printed.takeError();
    if (!printed->passed())
      return Verdict();
    return ask({printed->output, candidate.pipeline}, cancelled);
  }

  Expected<Verdict> confirm(const Reproducer &result,
                            const Cancelled &cancelled) override {
    return ask(result, cancelled);
  }

  double timeLimit() const override { return limits.seconds; }
  void setTimeLimit(double seconds) { limits.seconds = seconds; }

private:
  Expected<Verdict> ask(const Reproducer &candidate,
                        const Cancelled &cancelled) const {
    // A folder for each trial, since scripts write beside their argument.
    auto folder = TempFolder::create();
    if (!folder)
      return folder.takeError();
    std::string path = folder->file("candidate.mlir");
    if (Error error = writeFile(path, candidate.str()))
      return error;
    Stopwatch stopwatch;
    auto finished = runToEnd({{script, path}, {{"TMPDIR", folder->path()}}}, "",
                             {limits.seconds, limits.megabytes, cancelled});
    if (!finished)
      return finished.takeError();
    return Verdict{.interesting = finished->stop == Stop::Done &&
                                  finished->status.signal == 0 &&
                                  finished->status.code == 0,
                   .seconds = stopwatch.seconds()};
  }

  Compiler &compiler;
  const std::string script;
  Limits limits;
};

} // namespace

Expected<std::unique_ptr<Oracle>> createScriptOracle(Compiler &compiler,
                                                     StringRef script,
                                                     const Reproducer &input,
                                                     const Limits &limits,
                                                     bool fixedLimit) {
  std::optional<std::string> path =
      findProgram(script.contains('/') || !llvm::sys::fs::exists(script)
                      ? script.str()
                      : "./" + script.str());
  if (!path)
    return badInput("--test " + script +
                    " is not an executable file. Check the path, and run "
                    "chmod +x on it.");
  auto oracle = std::make_unique<ScriptOracle>(compiler, *path, limits);
  auto verdict = oracle->judge(input, wasInterrupted);
  if (!verdict)
    return verdict.takeError();
  if (wasInterrupted())
    return interrupted();
  if (!verdict->interesting)
    return nullptr;
  // A script may wait on its own account, so it gets more room than a compiler.
  if (!fixedLimit)
    oracle->setTimeLimit(std::max(10.0, 10 * verdict->seconds));
  return oracle;
}

} // namespace trireduce
