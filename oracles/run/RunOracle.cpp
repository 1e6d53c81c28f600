#include "oracles/run/RunOracle.h"

namespace trireduce {
namespace {

/// A run gets this many times the time and the steps of the input's.
constexpr int64_t slack = 10, floorSteps = 10000, stepsOfHang = 1 << 22;
constexpr double floorSeconds = 5;

} // namespace

RunOracle::RunOracle(Examiner &examiner, const TestCase &input, RunResult first,
                     std::optional<double> seconds, size_t megabytes)
    : examiner(examiner), inputIr(StringRef(input.reproducer.ir).rtrim()),
      first(std::move(first)) {
  const RunResult &run = this->first;
  // The emulator also blames the passes of Triton's own stages, which it runs
  // on every candidate.
  if (llvm::is_contained(input.reproducer.pipeline.passNames(),
                         run.failure.pass))
    culprit = run.failure.pass;
  assertInvariant(run.failure && !run.failedToCompile,
                  "a run-time oracle holds a failure at run time");
  bool hangs = run.failure.kind == Failure::Kind::Hang;
  settings = {
      {seconds.value_or(hangs ? floorSeconds
                              : std::max(floorSeconds, slack * run.seconds)),
       megabytes},
      hangs ? stepsOfHang : slack * run.steps + floorSteps};
}

std::string RunOracle::differenceFromFirst(const RunResult &result) const {
  if (!result.referenceProblem.empty())
    return "it is not well defined: " + result.referenceProblem;
  if (!result.failure.isSameAs(first.failure))
    return Verdict{.failure = result.failure}.whyTurnedDown();
  if (!result.onCpu.isSameAs(first.onCpu))
    return "it behaves differently on the CPU";
  if (result.wrongBeforeLowering != first.wrongBeforeLowering)
    return "it goes wrong at another level";
  if (result.mainType != first.mainType)
    return "its entry point has changed";
  if (!std::ranges::includes(first.benignUndefined, result.benignUndefined))
    return "it has undefined behaviour that the input lacks";
  if (!std::ranges::includes(first.combiners, result.combiners))
    return "it has a new combiner, which may not be associative and "
           "commutative";
  return "";
}

Expected<RunOracle::Trial> RunOracle::runOnce(const TestCase &testCase,
                                              const Cancelled &cancelled,
                                              Isolation isolation) const {
  RunSettings within = settings;
  within.limits.cancelled = cancelled;
  auto result = examiner.examineCandidate(testCase, within, isolation);
  // An edit can make a program that cannot be launched or lowered.
  if (result.errorIsA<Rejection>() || result.errorIsA<Interruption>())
    return Trial{{.reason = takeReport(result.takeError()).message}};
  if (!result)
    return result.takeError();
  if (!result->failure && result->referenceProblem.empty())
    return Trial{{.seconds = result->seconds}};
  Verdict verdict{.seconds = result->seconds,
                  .reason = differenceFromFirst(*result)};
  verdict.interesting = verdict.reason.empty();
  // Only the compiler's own failures are side failures: they need no launch.
  if (verdict.interesting || result->failedToCompile)
    verdict.failure = std::move(result->failure);
  if (verdict.interesting && first.mainType.empty())
    verdict.launch = std::move(result->launch);
  return Trial{std::move(verdict), std::move(result->trimmed)};
}

Expected<Verdict> RunOracle::judgeBlame(const TestCase &candidate,
                                        Verdict verdict,
                                        const Cancelled &cancelled) const {
  Limits limits = settings.limits;
  limits.cancelled = cancelled;
  auto blamed = examiner.examineInput({candidate.reproducer, verdict.launch},
                                      /*seed=*/0, limits);
  if (blamed.errorIsA<Rejection>() || blamed.errorIsA<Interruption>())
    return Verdict{.reason = takeReport(blamed.takeError()).message};
  if (!blamed)
    return blamed.takeError();
  if (blamed->failure.pass == first.failure.pass)
    return verdict;
  return Verdict{.seconds = verdict.seconds,
                 .reason = first.failure.pass + " is not to blame for it"};
}

Expected<Verdict> RunOracle::judge(const TestCase &candidate,
                                   const Cancelled &cancelled) {
  const Pipeline &pipeline = candidate.reproducer.pipeline;
  std::vector<Pass> others = pipeline.passes();
  size_t culprits = std::erase_if(
      others, [&](const Pass &pass) { return pass.name == culprit; });
  if (culprits == 0 && !culprit.empty())
    return Verdict{.reason = "it lacks " + culprit + ", which is to blame"};
  auto trial = runOnce(candidate, cancelled, Isolation::Warm);
  if (!trial)
    return trial.takeError();
  if (trial->verdict.interesting && culprit.empty() &&
      !first.failure.pass.empty())
    return judgeBlame(candidate, std::move(trial->verdict), cancelled);
  if (!trial->verdict.interesting || culprit.empty() || others.empty())
    return std::move(trial->verdict);
  // Another pass may have a bug of its own.
  auto without = runOnce(candidate.withPipeline(pipeline.withPasses(others)),
                         cancelled, Isolation::Warm);
  if (!without)
    return without.takeError();
  if (without->verdict.interesting)
    return Verdict{.seconds = trial->verdict.seconds,
                   .reason = "it fails without " + culprit + " too"};
  return std::move(trial->verdict);
}

Expected<Verdict> RunOracle::confirm(const TestCase &result,
                                     const Cancelled &cancelled) {
  TestCase smallest = result;
  if (result.launch && StringRef(result.reproducer.ir).rtrim() != inputIr) {
    auto whole = runOnce(result, cancelled, Isolation::Warm);
    if (!whole)
      return whole.takeError();
    if (whole->verdict.interesting) {
      auto trimmed = runOnce({result.reproducer, whole->trimmed}, cancelled,
                             Isolation::Warm);
      if (!trimmed)
        return trimmed.takeError();
      if (trimmed->verdict.interesting)
        smallest.launch = std::move(whole->trimmed);
    }
  }
  auto trial = runOnce(smallest, cancelled, Isolation::Fresh);
  if (!trial)
    return trial.takeError();
  Verdict &verdict = trial->verdict;
  if (verdict.interesting)
    verdict.failure.pass = verdict.failure.outerPass = first.failure.pass;
  return std::move(verdict);
}

} // namespace trireduce
