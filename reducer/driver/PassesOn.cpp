#include "reducer/driver/PassesOn.h"

#include "oracles/GuardedOracle.h"
#include "reducer/ir/Spelling.h"

namespace trireduce {
namespace {

/// The release on which results have to pass.
class FixedRelease {
public:
  FixedRelease(const DetectorContext &failing, Compiler &fixed)
      : failing(failing.compiler), context{.compiler = fixed,
                                           .stage = failing.stage,
                                           .observer = silent,
                                           .inputName = failing.inputName,
                                           .limits = failing.limits,
                                           .device = failing.device,
                                           .seed = failing.seed} {}

  Error start(const OracleKind &oracle, const Reproducer &input) {
    Translator translator(failing, input.settings,
                          [&] { return context.limits.forFirstRun(); });
    if (Error error = Spelling::learn(input.ir, translator).moveInto(spelling))
      return error;
    return oracle.createDetector(context).moveInto(detector);
  }

  /// Returns the failure of `testCase` there, which is empty if it passes. One
  /// that cannot be run there is a `Rejection`.
  Expected<Failure> run(TestCase testCase, const Limits &limits) const {
    if (!testCase.kernel)
      if (Error error = translate(testCase.reproducer, limits))
        return error;
    auto failure = detector->detect(testCase, limits);
    if (failure && limits.isCancelled())
      return interrupted();
    return failure;
  }

private:
  /// Custom form, in which a result is written, travels between releases best.
  Error translate(Reproducer &reproducer, const Limits &limits) const {
    auto printed = failing.run(Job::toCustomForm(reproducer), limits);
    if (!printed)
      return printed.takeError();
    if (!printed->passed())
      return asRejection(badInput("it cannot be printed in custom form"));
    reproducer.ir = spelling.restore(std::move(printed->output));
    reproducer.settings.environment.erase("PYTHONPATH");
    auto resolved = resolve(context.compiler, reproducer);
    if (!resolved)
      return resolved.takeError();
    reproducer.pipeline = std::move(resolved->pipeline);
    return Error::success();
  }

  Compiler &failing;
  Observer silent;
  Spelling spelling;
  const DetectorContext context;
  std::unique_ptr<Detector> detector;
};

Expected<Compiler &> openFixed(const std::string &python,
                               const DetectorContext &context,
                               CompilerCache &compilers, TestCase input) {
  // It would put the failing Triton in place of the one that is asked for.
  input.reproducer.settings.environment.erase("PYTHONPATH");
  if (input.kernel) {
    input.kernel->paths.erase("PYTHONPATH");
    return compilers.get(python, *input.kernel);
  }
  return compilers.get(
      {.python = python,
       .allowUnregistered = context.compiler.info().choice.allowUnregistered},
      input.reproducer, compileStageOf(context.stage));
}

/// Passes come and go, and only the failing one has to be on both releases.
Error checkPasses(Compiler &fixed, const Baseline &baseline,
                  Observer &observer) {
  if (baseline.testCase.kernel)
    return Error::success();
  auto resolved = resolve(fixed, baseline.testCase.reproducer);
  if (!resolved || resolved->unknownPasses.empty())
    return resolved.takeError();
  if (llvm::is_contained(resolved->unknownPasses, baseline.failure.outerPass))
    return missing("--passes-on: " + fixed.info().name + " has no pass " +
                   baseline.failure.outerPass +
                   ", so no IR can show the fix there. Reduce the program "
                   "instead, with --emit python.");
  observer.onWarning(resolved->describeUnknownPasses(fixed) +
                     "; results have to pass there without");
  return Error::success();
}

} // namespace

Expected<std::string> requirePassingOn(const std::string &python,
                                       const OracleKind &oracle,
                                       const DetectorContext &context,
                                       CompilerCache &compilers,
                                       Baseline &baseline) {
  if (!baseline.testCase.kernel && !baseline.testCase.reproducer.needsTriton())
    return badInput(
        "--passes-on names a Triton, and this input is not Triton's. "
        "Use --test with a script that runs both compilers.");
  Expected<Compiler &> fixed =
      openFixed(python, context, compilers, baseline.testCase);
  if (!fixed)
    return withContext("--passes-on", fixed.takeError());
  auto release = std::make_shared<FixedRelease>(context, *fixed);
  if (Error error = release->start(oracle, baseline.testCase.reproducer))
    return error;
  if (Error error = checkPasses(*fixed, baseline, context.observer))
    return error;
  auto run = [release](TestCase testCase, const Limits &limits) {
    if (testCase.kernel)
      testCase.kernel->paths.erase("PYTHONPATH");
    return release->run(std::move(testCase), limits);
  };

  const std::string &name = fixed->info().name;
  Stopwatch stopwatch;
  auto failure = run(baseline.testCase, context.limits.forFirstRun());
  if (!failure)
    return withContext("--passes-on", failure.takeError());
  if (*failure)
    return badInput(Twine("--passes-on: the ") +
                    (baseline.testCase.kernel ? "script" : "IR") +
                    " fails on " + name + " too (" + failure->headline() +
                    "). Name a release on which it passes.");
  // The other release has the whole pipeline to run, and a binary to build.
  constexpr double slack = 10, fewestSeconds = 5;
  Limits limits{std::max(fewestSeconds, slack * stopwatch.seconds()),
                context.limits.megabytes};

  auto guarded = std::make_unique<GuardedOracle>(std::move(baseline.oracle));
  guarded->guardAll([run, name, limits](
                        const TestCase &candidate,
                        const Cancelled &cancelled) -> Expected<std::string> {
    auto there = run(candidate, {limits.seconds, limits.megabytes, cancelled});
    if (there.errorIsA<Rejection>())
      return "on " + name + ": " + takeReport(there.takeError()).message;
    if (!there)
      return there.takeError();
    return *there ? "it fails on " + name + " too: " + there->headline() : "";
  });
  baseline.oracle = std::move(guarded);
  return name;
}

} // namespace trireduce
