#include "oracles/crash/CrashOracle.h"

#include "support/Interrupt.h"

#include "llvm/ADT/STLExtras.h"

#include <re2/re2.h>

#include <cmath>
#include <future>

namespace trireduce {
namespace {

using Kind = Failure::Kind;

/// A trial gets this many times what the current best takes, and no less than
/// the floor.
constexpr double slack = 10, floorSeconds = 1;

/// IR that is just slow enough for the limit is no hang on a faster machine. So
/// a result has to outlast the limit by this factor.
constexpr double hangMargin = 5, shortestHangSeconds = 0.2;

/// A survey's runs. It makes do with fewer after a time, which is short while
/// they all agree.
constexpr unsigned surveyRuns = 20, fewestSurveyRuns = 4;
constexpr double surveySeconds = 10, agreeingSeconds = 1;

/// How often a flaky candidate has to fail.
constexpr unsigned carefulRuns = 3;

void count(FailureRate &rate, const Verdict &verdict) {
  ++rate.runs;
  if (!verdict.interesting)
    return;
  ++rate.failures;
  if (llvm::none_of(rate.symptoms, [&](const Failure &seen) {
        return seen.isSameAs(verdict.failure);
      }))
    rate.symptoms.push_back(verdict.failure);
}

bool hitsLimit(const Failure &failure) {
  return failure.kind == Kind::Hang || failure.kind == Kind::OutOfMemory;
}

} // namespace

std::string FailureRate::describe() const {
  return "fails in " + std::to_string(failures) + " of " +
         countOf(runs, "run") + ", with " + countOf(symptoms.size(), "symptom");
}

CrashOracle::CrashOracle(Compiler &compiler, Settings settings, bool together)
    : compiler(compiler), settings(std::move(settings)), together(together) {}

CrashOracle::~CrashOracle() = default;

Expected<std::unique_ptr<CrashOracle>>
CrashOracle::create(Compiler &compiler, const Reproducer &input,
                    const Replay &first, const Settings &settings) {
  auto oracle =
      std::make_unique<CrashOracle>(compiler, settings, first.together);
  if (!settings.match.empty()) {
    RE2::Options options;
    options.set_log_errors(false);
    oracle->pattern = std::make_unique<RE2>("(?m)" + settings.match, options);
    if (!oracle->pattern->ok())
      return badInput("--match is not a valid regular expression: " +
                      oracle->pattern->error() +
                      ". Escape brackets that are meant literally.");
  }
  Verdict verdict{oracle->isInteresting(first.failure, first.outcome),
                  first.failure, first.outcome.seconds};
  oracle->seconds = settings.seconds.value_or(
      std::max(floorSeconds, slack * verdict.seconds));
  if (Error error = oracle->survey(input, verdict))
    return error;
  if (oracle->rate.failures == 0)
    return nullptr;
  if (oracle->failure().kind == Kind::Hang)
    if (Error error = oracle->chooseHangLimit(input))
      return error;
  return oracle;
}

Error CrashOracle::survey(const Reproducer &input, const Verdict &first) {
  FailureRate found;
  count(found, first);
  bool slow = first.seconds > surveySeconds / fewestSurveyRuns;
  if (hitsLimit(first.failure) || (slow && !first.failure.corruptsMemory)) {
    rate = found;
    return Error::success();
  }
  // Most failures are steady, and two more warm runs cost next to nothing.
  if (first.interesting && !first.failure.corruptsMemory) {
    auto again = runMany(input, 2, Isolation::Warm);
    if (!again)
      return again.takeError();
    for (const Verdict &verdict : *again)
      count(found, verdict);
    if (!found.isFlaky()) {
      rate = found;
      return Error::success();
    }
  }
  // `rate` is still empty here, so that any failure counts as a symptom.
  FailureRate fresh{.symptoms = found.symptoms};
  for (Stopwatch stopwatch; fresh.runs < surveyRuns;) {
    auto more = runMany(input, fewestSurveyRuns, Isolation::Fresh);
    if (!more)
      return more.takeError();
    for (const Verdict &verdict : *more)
      count(fresh, verdict);
    bool agree = fresh.failures == 0 || !fresh.isFlaky();
    if (stopwatch.seconds() > (agree ? agreeingSeconds : surveySeconds))
      break;
  }
  rate = fresh;
  screens = rate.isFlaky() && first.interesting && rate.failures == rate.runs;
  careful = rate.isFlaky() && !screens;
  return Error::success();
}

/// The passes before the one that hangs show how long real work takes.
Error CrashOracle::chooseHangLimit(const Reproducer &input) {
  std::vector<Pass> passes = input.pipeline.passes();
  passes.erase(llvm::find_if(passes,
                             [&](const Pass &pass) {
                               return pass.name == failure().outerPass;
                             }),
               passes.end());
  double firstLimit = settings.seconds.value_or(seconds / slack);
  auto verdict =
      runOnce({input.ir, input.pipeline.withPasses(passes)}, Isolation::Warm,
              {firstLimit, settings.megabytes, wasInterrupted});
  if (!verdict)
    return verdict.takeError();
  slowSeconds = slack * verdict->seconds;
  shortSeconds = std::max(shortestHangSeconds, 2 * slowSeconds);
  if (!settings.seconds)
    seconds = std::ceil(std::clamp(slowSeconds, floorSeconds, firstLimit));
  return Error::success();
}

bool CrashOracle::isInteresting(const Failure &failure,
                                const Outcome &outcome) const {
  if (failure.beforePasses || outcome.end == Outcome::End::Cancelled)
    return false;
  if (pattern) {
    std::string text = outcome.messages + (failure ? failure.headline() : "");
    for (const std::string &frame : failure.frames)
      text += "\n" + frame;
    return RE2::PartialMatch(text, *pattern);
  }
  if (rate.symptoms.empty())
    return static_cast<bool>(failure);
  if (std::scoped_lock lock(mutex); llvm::any_of(
          laterSymptoms, std::bind_front(&Failure::isSameAs, &failure)))
    return true;
  // A use after free has more symptoms than any survey sees.
  bool wanders = rate.symptoms.size() > 1 && failure.corruptsMemory;
  return llvm::any_of(rate.symptoms, [&](const Failure &symptom) {
    return failure.isSameAs(symptom) ||
           (wanders && symptom.corruptsMemory && failure.pass == symptom.pass);
  });
}

Expected<Verdict> CrashOracle::runOnce(const Reproducer &reproducer,
                                       Isolation isolation,
                                       const Limits &limits) {
  auto outcome =
      compiler.run({.ir = reproducer.ir,
                    .pipeline = reproducer.pipeline,
                    .isolation = isolation,
                    .together = together || isolation == Isolation::Fresh},
                   limits);
  if (!outcome)
    return outcome.takeError();
  Failure failure = classify(*outcome);
  bool interesting = isInteresting(failure, *outcome);
  bool slow =
      outcome->end != Outcome::End::TimedOut && outcome->seconds > slowSeconds;
  return Verdict{interesting, std::move(failure), outcome->seconds,
                 slow ? outcome->seconds / seconds : 0};
}

bool CrashOracle::crashesElsewhere(const Verdict &verdict) const {
  return !verdict.interesting && !pattern && failure().kind == Kind::Signal &&
         verdict.failure.kind == Kind::Signal &&
         verdict.failure.pass == failure().pass;
}

void CrashOracle::learn(const Failure &symptom) {
  std::scoped_lock lock(mutex);
  laterSymptoms.push_back(symptom);
}

/// A use after free can be steady on the input, and crash elsewhere in the pass
/// on a candidate. If that candidate also shows the failure in a new process,
/// both are symptoms of one bug.
Expected<Verdict> CrashOracle::runWarm(const Reproducer &candidate,
                                       const Limits &limits) {
  auto warm = runOnce(candidate, Isolation::Warm, limits);
  if (!warm || !crashesElsewhere(*warm) || secondOpinions-- <= 0)
    return warm;
  auto fresh = runOnce(candidate, Isolation::Fresh, limits);
  if (fresh && fresh->interesting)
    learn(warm->failure);
  return fresh;
}

Expected<std::vector<Verdict>>
CrashOracle::runMany(const Reproducer &reproducer, unsigned runs,
                     Isolation isolation) {
  std::vector<Verdict> verdicts;
  while (verdicts.size() < runs) {
    std::vector<std::future<Expected<Verdict>>> running;
    while (running.size() <
           std::min<size_t>(settings.jobs, runs - verdicts.size()))
      running.push_back(std::async(std::launch::async, [&] {
        return runOnce(reproducer, isolation,
                       {seconds, settings.megabytes, wasInterrupted});
      }));
    for (auto &future : running) {
      Expected<Verdict> verdict = future.get();
      if (!verdict)
        return verdict.takeError();
      verdicts.push_back(std::move(*verdict));
    }
    if (wasInterrupted())
      return interrupted();
  }
  return verdicts;
}

/// Runs in new processes until `needed` runs are interesting. It allows twice
/// the runs that this takes at the input's rate, so that a candidate that fails
/// as often is kept, and one that fails far less often is not.
Expected<Verdict> CrashOracle::repeat(const Reproducer &reproducer,
                                      const Limits &limits, unsigned needed) {
  unsigned patience = rate.failures == rate.runs
                          ? 1
                          : (2 * rate.runs + rate.failures - 1) / rate.failures;
  for (unsigned misses = 0;;) {
    auto verdict = runOnce(reproducer, Isolation::Fresh, limits);
    if (!verdict || verdict->failure.beforePasses)
      return verdict;
    misses = verdict->interesting ? 0 : misses + 1;
    if (verdict->interesting ? --needed == 0 : misses == patience)
      return verdict;
    if (limits.cancelled && limits.cancelled())
      return Verdict();
  }
}

Expected<Verdict> CrashOracle::judge(const Reproducer &candidate,
                                     const Cancelled &cancelled) {
  Limits limits{std::min<double>(seconds, shortSeconds), settings.megabytes,
                cancelled};
  if (!careful && !screens)
    return runWarm(candidate, limits);
  if (screens) {
    auto verdict = runOnce(candidate, Isolation::Forked, limits);
    if (!careful || !verdict || !verdict->interesting)
      return verdict;
  }
  return repeat(candidate, limits, carefulRuns);
}

Expected<Verdict> CrashOracle::confirm(const Reproducer &result,
                                       const Cancelled &cancelled) {
  Limits limits{seconds, settings.megabytes, cancelled};
  if (failure().kind != Kind::Hang)
    limits.seconds *= slack;
  else if (hangLimitRaised)
    limits.seconds /= 2; // The search ends at the limit, so allow for noise.
  else
    limits.seconds *= hangMargin;
  if (screens && !careful)
    return repeat(result, limits, carefulRuns);
  for (unsigned attempt = careful ? surveyRuns : 1;; --attempt) {
    auto verdict = runOnce(result, Isolation::Fresh, limits);
    // This IR has shown the failure before, so that is a symptom too.
    if (verdict && !careful && crashesElsewhere(*verdict)) {
      learn(verdict->failure);
      verdict->interesting = true;
    }
    if (!verdict || verdict->interesting || verdict->failure.beforePasses ||
        attempt == 1 || cancelled())
      return verdict;
  }
}

/// IR that only just outlasts the limit falls below it by any edit at all.
bool CrashOracle::loosen() {
  if (failure().kind != Kind::Hang || hangLimitRaised ||
      std::exchange(hangLimitLowered, true))
    return false;
  shortSeconds = 0.7 * std::min<double>(seconds, shortSeconds);
  return true;
}

bool CrashOracle::tighten() {
  if (failure().kind == Kind::Hang) {
    if (std::exchange(hangLimitRaised, true))
      return false;
    shortSeconds = seconds = seconds * hangMargin;
    return true;
  }
  if (careful)
    return false;
  careful = screens = true;
  return true;
}

void CrashOracle::adopt(const Verdict &verdict) {
  if (!settings.seconds && failure().kind != Kind::Hang)
    seconds = std::max(floorSeconds, slack * verdict.seconds);
}

Expected<FailureRate> CrashOracle::measure(const Reproducer &reproducer,
                                           unsigned runs) {
  auto verdicts = runMany(reproducer, runs, Isolation::Fresh);
  if (!verdicts)
    return verdicts.takeError();
  FailureRate measured;
  for (const Verdict &verdict : *verdicts)
    count(measured, verdict);
  return measured;
}

} // namespace trireduce
