#include "reducer/driver/PassesOn.h"

#include "oracles/GuardedOracle.h"
#include "reducer/ir/Spelling.h"

namespace trireduce {
namespace {

/// The release on which results have to pass.
class FixedRelease {
public:
  FixedRelease(const DetectorContext &failing, Compiler &fixed,
               const CompileSettings &settings)
      : translator(failing.compiler, settings,
                   [this] { return context.limits.forFirstRun(); }),
        context(failing.on(fixed, silent)) {}

  Error start(const OracleKind &oracle, StringRef inputIr) {
    auto spelling = Spelling::learn(inputIr, translator);
    if (!spelling)
      return spelling.takeError();
    translator.setSpelling(
        std::bind_front(&Spelling::restore, std::move(*spelling)));
    return oracle.createDetector(context).moveInto(detector);
  }

  /// Returns the failure of `testCase` there, which is empty if it passes. One
  /// that cannot be run there is a `Rejection`.
  Expected<Failure> run(const TestCase &testCase, const Limits &limits) {
    TestCase portable = testCase.withoutSearchPath();
    if (!portable.kernel)
      if (Error error = translate(portable.reproducer, limits))
        return error;
    auto failure = detector->detect(portable, limits);
    if (failure && limits.isCancelled())
      return interrupted();
    return failure;
  }

private:
  /// Custom form, in which a result is written, travels between releases best.
  Error translate(Reproducer &reproducer, const Limits &limits) {
    if (Error error =
            translator.write(reproducer.ir, limits).moveInto(reproducer.ir))
      return error;
    auto resolved = resolve(context.compiler, reproducer);
    if (!resolved)
      return resolved.takeError();
    reproducer.pipeline = std::move(resolved->pipeline);
    return Error::success();
  }

  /// It works on the failing compiler.
  Translator translator;
  Observer silent;
  const DetectorContext context;
  std::unique_ptr<Detector> detector;
};

Expected<Compiler &> openFixed(const std::string &python,
                               const DetectorContext &context,
                               CompilerCache &compilers,
                               const TestCase &input) {
  if (input.kernel)
    return compilers.get(python, *input.kernel);
  return compilers.get(
      {.python = python,
       .allowUnregistered = context.compiler.info().choice.allowUnregistered},
      input.reproducer, compileStageOf(context.stage));
}

/// Passes come and go, and only the failing one has to be on both releases.
Error checkPasses(Compiler &fixed, const TestCase &input,
                  const Failure &failure, Observer &observer) {
  if (input.kernel)
    return Error::success();
  auto resolved = resolve(fixed, input.reproducer);
  if (!resolved || resolved->unknownPasses.empty())
    return resolved.takeError();
  if (llvm::is_contained(resolved->unknownPasses, failure.outerPass))
    return missing("--passes-on: " + fixed.info().name + " has no pass " +
                   failure.outerPass +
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
  const TestCase &input = baseline.testCase;
  TestCase portable = input.withoutSearchPath();
  Expected<Compiler &> fixed = openFixed(python, context, compilers, portable);
  if (!fixed)
    return withContext("--passes-on", fixed.takeError());
  auto release = std::make_shared<FixedRelease>(context, *fixed,
                                                input.reproducer.settings);
  if (Error error = release->start(oracle, input.reproducer.ir))
    return error;
  if (Error error =
          checkPasses(*fixed, portable, baseline.failure, context.observer))
    return error;

  const std::string &name = fixed->info().name;
  Stopwatch stopwatch;
  auto failure = release->run(input, context.limits.forFirstRun());
  if (!failure)
    return withContext("--passes-on", failure.takeError());
  if (*failure)
    return badInput(Twine("--passes-on: the ") +
                    (input.kernel ? "script" : "IR") + " fails on " + name +
                    " too (" + failure->headline() +
                    "). Name a release on which it passes.");
  // The other release has the whole pipeline to run, and a binary to build.
  constexpr double slack = 10, fewestSeconds = 5;
  Limits limits{std::max(fewestSeconds, slack * stopwatch.seconds()),
                context.limits.megabytes};

  auto guarded = std::make_unique<GuardedOracle>(std::move(baseline.oracle));
  guarded->guardAll([release, name, limits](
                        const TestCase &candidate,
                        const Cancelled &cancelled) -> Expected<std::string> {
    auto there =
        release->run(candidate, {limits.seconds, limits.megabytes, cancelled});
    if (there.errorIsA<Rejection>())
      return withContext("on " + name, there.takeError());
    if (!there)
      return there.takeError();
    return *there ? "it fails on " + name + " too: " + there->headline() : "";
  });
  baseline.oracle = std::move(guarded);
  return name;
}

} // namespace trireduce
