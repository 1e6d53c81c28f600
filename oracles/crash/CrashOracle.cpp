/// The oracles `crash` and `codegen`, which hold a candidate to the compiler's
/// own failure on the input, or to a regular expression.

#include "oracles/Detector.h"
#include "oracles/crash/FlakyPolicy.h"
#include "oracles/crash/HangPolicy.h"
#include "oracles/crash/StackMatcher.h"
#include "oracles/failure/Replay.h"
#include "support/Interrupt.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Returns a rough measure of what compiling `testCase` normally costs.
double workOf(const TestCase &testCase) {
  const Reproducer &reproducer = testCase.reproducer;
  return static_cast<double>(1 + reproducer.ir.size() *
                                     reproducer.pipeline.passes().size());
}

class CrashOracle : public Oracle {
public:
  CrashOracle(const DetectorContext &context,
              std::unique_ptr<FailureMatcher> matcher, const Replay &first)
      : context(context), matcher(std::move(matcher)), together(first.together),
        lastStage(first.failure.stage), lastPass(first.failure.outerPass),
        hangs(context.limits.seconds, first.outcome.seconds),
        firstOutcome(first.outcome),
        flakiness(*this->matcher, std::bind_front(&CrashOracle::runOnce, this),
                  context.jobs) {}

  /// Repeats `first`, the replay of `input`, and sets up both policies.
  Error calibrate(const TestCase &input, const Replay &first) {
    Verdict verdict{matcher->matches(first.failure, first.outcome),
                    first.failure, first.outcome.seconds};
    if (Error error = flakiness.calibrate(
            input, verdict, limits(hangs.limit(), wasInterrupted)))
      return error;
    const FailureRate &rate = inputRate();
    if (rate.failures == 0 || rate.symptoms[0].kind != Failure::Kind::Hang)
      return Error::success();
    auto work = secondsBefore(rate.symptoms[0], input);
    if (!work)
      return work.takeError();
    if (input.kernel) {
      hangs.holdHang(*work);
      return Error::success();
    }
    auto idle = run(input.withPipeline({}), Isolation::Warm,
                    limits(hangs.firstRunLimit(), wasInterrupted));
    if (!idle)
      return idle.takeError();
    hangs.holdHang(*work, idle->seconds);
    inputWork = workOf(input);
    return Error::success();
  }

  const FailureRate &inputRate() const { return flakiness.inputRate(); }
  Expected<FailureRate> measure(const TestCase &testCase) {
    return flakiness.measure(testCase, limits(hangs.limit(), wasInterrupted));
  }

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override {
    double share = inputWork ? workOf(candidate) / *inputWork : 1;
    return flakiness.judge(candidate,
                           limits(hangs.trialLimit(share), cancelled));
  }

  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return flakiness.confirm(result,
                             limits(hangs.confirmationLimit(), cancelled));
  }

  double timeLimit() const override { return hangs.limit(); }

  bool adjust(Adjustment adjustment) override {
    if (adjustment == Adjustment::Looser)
      return hangs.loosen();
    return hangs.holdsHang() ? hangs.tighten() : flakiness.tighten();
  }

  Expected<std::string> anchor(const TestCase &testCase) override {
    // A stack that changes from run to run, or is never seen, says nothing.
    const Failure &failure = inputRate().symptoms[0];
    const Compiler::Info &compiler = context.compiler.info();
    if (!context.match.empty() || together || inputRate().isFlaky() ||
        failure.corruptsMemory || failure.hitsLimit() ||
        isCodegenStage(failure.pass))
      return "";
    if (compiler.library.empty()) {
      context.observer.onDetail(
          compiler.name + " has no probe, so stacks are not compared by line.");
      return "";
    }
    if (!stacks) {
      auto opened = StackMatcher::create(compiler.library, failure.outerPass);
      if (opened.errorIsA<Rejection>())
        return "stacks were not compared by line, so another bug with the same "
               "message may have been taken for this one. libtriton cannot be "
               "probed: " +
               toString(opened.takeError());
      if (Error error = std::move(opened).moveInto(stacks))
        return error;
    }
    std::optional<Outcome> outcome = std::exchange(firstOutcome, std::nullopt);
    // Only a crash has a stack without breakpoints.
    if (!outcome || outcome->signal == 0)
      if (Error error = run(testCase, Isolation::Warm,
                            limits(hangs.limit(), wasInterrupted))
                            .moveInto(outcome))
        return error;
    if (matcher->matches(classify(*outcome), *outcome))
      stacks->holdTo(*outcome);
    return "";
  }

  void adopt(const Verdict &verdict) override { hangs.adopt(verdict.seconds); }

private:
  Limits limits(double seconds, Cancelled cancelled) const {
    return {seconds, context.limits.megabytes, std::move(cancelled)};
  }

  /// What comes before the step that hangs shows how long real work takes.
  Expected<double> secondsBefore(const Failure &hang, const TestCase &input) {
    if (hang.stage == frontEndStage)
      return 0;
    const Pipeline &pipeline = input.reproducer.pipeline;
    std::vector<Pass> passes = pipeline.passes();
    passes.erase(std::ranges::find(passes, hang.outerPass, &Pass::name),
                 passes.end());
    Limits within = limits(hangs.firstRunLimit(), wasInterrupted);
    auto before = input.kernel
                      ? context.compiler.compile(
                            {*input.kernel, frontEndStage.str()}, within)
                      : run(input.withPipeline(pipeline.withPasses(passes)),
                            Isolation::Warm, within);
    if (!before)
      return before.takeError();
    return before->seconds;
  }

  Expected<Outcome> run(const TestCase &testCase, Isolation isolation,
                        const Limits &within) const {
    bool isAsWritten = together || isolation == Isolation::Fresh;
    if (!testCase.kernel)
      return context.compiler.run({.input = testCase.reproducer,
                                   .stopAfter = compileStageOf(context.stage),
                                   .isolation = isolation,
                                   .together = isAsWritten,
                                   .breakpoints = stacks && !isAsWritten
                                                      ? &stacks->breakpoints()
                                                      : nullptr},
                                  within);
    KernelJob job{.input = *testCase.kernel,
                  .isolation = isolation,
                  .isExact = isAsWritten};
    // A trial ends where the input failed, unless the user's pattern may match
    // what a later step says.
    if (!isAsWritten && context.match.empty()) {
      job.lastStage = lastStage;
      job.lastPass = lastPass;
    }
    return context.compiler.compile(job, within);
  }

  Expected<Verdict> runOnce(const TestCase &testCase, Isolation isolation,
                            const Limits &within) const {
    auto outcome = run(testCase, isolation, within);
    if (!outcome)
      return outcome.takeError();
    Failure failure = classify(*outcome);
    bool interesting = matcher->matches(failure, *outcome);
    if (std::string why = interesting && stacks && isolation != Isolation::Fresh
                              ? stacks->whyDifferent(*outcome)
                              : "";
        !why.empty())
      return Verdict{.seconds = outcome->seconds, .reason = std::move(why)};
    return Verdict{interesting, std::move(failure), outcome->seconds,
                   hangs.nearMiss(*outcome)};
  }

  const DetectorContext &context;
  const std::unique_ptr<FailureMatcher> matcher;
  const bool together;
  const std::string lastStage, lastPass;
  HangPolicy hangs;
  /// It is measured only for a hang of IR.
  std::optional<double> inputWork;
  std::optional<StackMatcher> stacks;
  /// The input's first run, until the first anchor has used it.
  std::optional<Outcome> firstOutcome;
  FlakyPolicy flakiness;
};

class CrashDetector : public Detector {
public:
  explicit CrashDetector(DetectorContext context)
      : context(std::move(context)) {}

  Expected<Failure> detect(const TestCase &input,
                           const Limits &limits) override {
    auto first = replay(input, limits);
    if (!first)
      return first.takeError();
    return std::move(first->failure);
  }

  Expected<std::optional<Baseline>>
  createOracle(const TestCase &input) override {
    auto first = replay(input, context.limits.forFirstRunOfSearch(input));
    if (!first)
      return first.takeError();
    if (first->failure.beforePasses) {
      std::vector<std::string> notes = first->failure.details();
      notes.emplace_back(
          "Only IR that parses and verifies can be reduced. "
          "Report this input as it is, or try another compiler.");
      return badInput(context.inputName + ": " + first->failure.headline(),
                      std::move(notes));
    }
    auto matcher = FailureMatcher::create(context.match);
    if (!matcher)
      return matcher.takeError();
    Baseline baseline{input};
    baseline.testCase.reproducer.pipeline = first->pipeline;
    auto oracle =
        std::make_unique<CrashOracle>(context, std::move(*matcher), *first);
    if (Error error = oracle->calibrate(baseline.testCase, *first))
      return error;

    const FailureRate &rate = oracle->inputRate();
    if (rate.failures == 0 && first->failure)
      return explainUnrepeated(first->failure);
    if (rate.failures == 0)
      return std::nullopt;
    context.observer.onDetail("The input " + rate.describe() +
                              ". A trial may take " +
                              formatSeconds(oracle->timeLimit()) + ".");
    baseline.failure = rate.symptoms[0];
    if (rate.isFlaky()) {
      baseline.rate = rate;
      baseline.measureRate =
          std::bind_front(&CrashOracle::measure, oracle.get());
    }
    baseline.oracle = std::move(oracle);
    return baseline;
  }

  std::string explainPassing(const TestCase &input,
                             const ResolvedPipeline &resolved) const override {
    const Compiler::Info &compiler = context.compiler.info();
    std::string text = "the input does not fail on " + compiler.name;
    if (!resolved.unknownPasses.empty())
      text += " without the passes that it lacks (" +
              llvm::join(resolved.unknownPasses, ", ") + ")";
    text += ".";
    if (!resolved.optionNotes.empty())
      text += " Some options differed from the pipeline's.";
    // The reduction of a wrong result or a fault leaves such a file.
    if (!context.skippedLaunch.empty())
      text += " It was only compiled. To run its launch " +
              context.skippedLaunch + ", add " +
              (input.reproducer.settings.isRecorded ? "--device simt " : "") +
              "--oracle miscompile, or for a fault --oracle fault.";
    if (!compiler.mayHaveAssertions)
      return text + " That build has no assertions, so it can miss the "
                    "failure: try --opt with an mlir-opt that has them.";
    if (compiler.hasTritonStages && context.stage != OracleStage::Codegen &&
        input.reproducer.pipeline.lowersToLlvm())
      text += " If it failed after the passes, add --oracle codegen.";
    return text + " If it failed on another version, choose that one with "
                  "--python or --opt.";
  }

private:
  /// Replays the input, and tells the user if that takes long.
  Expected<Replay> replay(const TestCase &input, const Limits &limits) const {
    constexpr double patienceSeconds = 3;
    Limits announced = limits;
    bool isTold = context.limits.seconds.has_value();
    announced.cancelled = [&, stopwatch = Stopwatch()] {
      if (stopwatch.seconds() > patienceSeconds && !std::exchange(isTold, true))
        context.observer.onProgress(
            "Still replaying. After " + formatSeconds(limits.seconds) +
            " it counts as a hang; --timeout sets that.");
      return limits.isCancelled();
    };
    if (input.kernel)
      return replayKernel(context.compiler, *input.kernel, announced);
    return replayInput(context.compiler, input.reproducer,
                       compileStageOf(context.stage), announced,
                       context.inputName, context.logLines);
  }

  Error explainUnrepeated(const Failure &failure) const {
    return makeError(
        ExitCode::Negative,
        context.match.empty()
            ? "the input failed once (" + failure.headline() +
                  "), but never in a new process. Try --opt with a build that "
                  "has assertions or sanitizers."
            : "the input fails, but --match does not match. Adjust it to: " +
                  failure.headline());
  }

  const DetectorContext context;
};

} // namespace

Expected<std::unique_ptr<Detector>>
createCrashDetector(const DetectorContext &context) {
  return std::make_unique<CrashDetector>(context);
}

} // namespace trireduce
