#include "oracles/crash/FlakyPolicy.h"

#include <future>

namespace trireduce {
namespace {

/// A rate is measured over this many runs, or over fewer if they all fail. The
/// input also makes do with fewer after a time, and sooner while they agree: a
/// failure that goes missing later still leads to repeated trials.
constexpr unsigned runsForRate = 20, runsIfAllFail = 8, fewestRunsForRate = 4;
constexpr double surveySeconds = 10, agreeingSeconds = 1;

/// How often a test case has to fail when it is repeated.
constexpr unsigned failuresNeeded = 3;

bool hasEnoughRuns(const FailureRate &rate) {
  return rate.runs >=
         (rate.failures == rate.runs ? runsIfAllFail : runsForRate);
}

} // namespace

Error FlakyPolicy::addRuns(const TestCase &testCase, unsigned runs,
                           Isolation isolation, const Limits &limits,
                           FailureRate &counted) {
  while (runs > 0) {
    std::vector<std::future<Expected<Verdict>>> running;
    for (; runs > 0 && running.size() < jobs; --runs)
      running.push_back(std::async(std::launch::async, [&] {
        return runOnce(testCase, isolation, limits);
      }));
    for (auto &future : running) {
      Expected<Verdict> verdict = future.get();
      if (!verdict)
        return verdict.takeError();
      counted.add(*verdict);
    }
    if (limits.isCancelled())
      return interrupted();
  }
  return Error::success();
}

Expected<FailureRate> FlakyPolicy::survey(const TestCase &input,
                                          const Verdict &firstRun,
                                          const Limits &limits) {
  const Failure &failure = firstRun.failure;
  FailureRate warm;
  warm.add(firstRun);
  bool isSlow = firstRun.seconds > surveySeconds / fewestRunsForRate;
  if (failure.hitsLimit() || (isSlow && !failure.corruptsMemory))
    return warm;
  // Most failures are steady, and two more warm runs cost next to nothing.
  if (firstRun.interesting && !failure.corruptsMemory) {
    if (Error error = addRuns(input, 2, Isolation::Warm, limits, warm))
      return error;
    if (!warm.isFlaky())
      return warm;
  }
  FailureRate fresh{.symptoms = warm.symptoms};
  for (Stopwatch stopwatch; !hasEnoughRuns(fresh);) {
    if (Error error =
            addRuns(input, fewestRunsForRate, Isolation::Fresh, limits, fresh))
      return error;
    bool agree = fresh.failures == 0 || !fresh.isFlaky();
    if (stopwatch.seconds() > (agree ? agreeingSeconds : surveySeconds))
      break;
  }
  return fresh;
}

Error FlakyPolicy::calibrate(const TestCase &input, const Verdict &firstRun,
                             const Limits &limits) {
  if (Error error = survey(input, firstRun, limits).moveInto(rate))
    return error;
  matcher.holdTo(rate.symptoms);
  if (rate.isFlaky())
    policy = firstRun.interesting && rate.failures == rate.runs
                 ? RepeatPolicy::ResultOnly
                 : RepeatPolicy::EveryTrial;
  return Error::success();
}

/// What a stray pointer meets depends on the jobs that a worker has had, and so
/// on how many run side by side. A worker that has had none answers for those.
///
/// A use after free can also be steady on the input, and crash elsewhere in the
/// pass on a candidate. If that candidate shows the failure in a new process,
/// both are symptoms of one bug.
Expected<Verdict> FlakyPolicy::runWarm(const TestCase &candidate,
                                       const Limits &limits) {
  bool isSteady = !rate.symptoms.at(0).corruptsMemory;
  auto first = runOnce(candidate, Isolation::Warm, limits);
  if (!first || first->interesting || !first->failure.isInPipeline() ||
      first->failure.hitsLimit() ||
      (isSteady && first->failure.kind != Failure::Kind::Signal))
    return first;
  const Failure &seen = first->failure;
  auto verdict = runOnce(candidate, Isolation::Forked, limits);
  if (!verdict || verdict->interesting)
    return verdict;
  bool mayBeStray =
      !isSteady || seen.corruptsMemory || !seen.isSameAs(verdict->failure);
  // A crash that looks steady is seldom worth the start of a process.
  if (!matcher.isSignalInSamePass(verdict->failure) ||
      (mayBeStray ? secondOpinions-- <= 0 : hasAskedOfSteady.exchange(true)))
    return verdict;
  auto fresh = runOnce(candidate, Isolation::Fresh, limits);
  if (fresh && !fresh->interesting)
    return verdict;
  if (fresh)
    matcher.addSymptom(verdict->failure);
  return fresh;
}

/// Unless trials are repeated, `testCase` has shown the failure in a worker. If
/// it now crashes elsewhere in the pass, that is a symptom too.
Expected<Verdict> FlakyPolicy::runFresh(const TestCase &testCase,
                                        const Limits &limits) {
  auto verdict = runOnce(testCase, Isolation::Fresh, limits);
  if (verdict && !verdict->interesting && !repeatsTrials() &&
      matcher.isSignalInSamePass(verdict->failure)) {
    matcher.addSymptom(verdict->failure);
    verdict->interesting = true;
  }
  return verdict;
}

/// Runs in new processes until enough runs are interesting. It allows twice the
/// runs that this takes at the input's rate, so that a candidate that fails as
/// often is kept, and one that fails far less often is not.
Expected<Verdict> FlakyPolicy::repeat(const TestCase &testCase,
                                      const Limits &limits) {
  assertInvariant(rate.failures > 0, "only an input that failed is reduced");
  unsigned maxMisses =
      rate.failures == rate.runs
          ? 1
          : (2 * rate.runs + rate.failures - 1) / rate.failures;
  for (unsigned misses = 0, needed = failuresNeeded;;) {
    auto verdict = runFresh(testCase, limits);
    if (!verdict || verdict->isInvalid())
      return verdict;
    misses = verdict->interesting ? 0 : misses + 1;
    if (verdict->interesting ? --needed == 0 : misses == maxMisses)
      return verdict;
    if (limits.isCancelled())
      return Verdict();
  }
}

Expected<Verdict> FlakyPolicy::judge(const TestCase &candidate,
                                     const Limits &limits) {
  if (policy == RepeatPolicy::Never)
    return runWarm(candidate, limits);
  if (policy != RepeatPolicy::EveryTrial) {
    auto verdict = runOnce(candidate, Isolation::Forked, limits);
    if (policy == RepeatPolicy::ResultOnly || !verdict || !verdict->interesting)
      return verdict;
  }
  return repeat(candidate, limits);
}

Expected<Verdict> FlakyPolicy::confirm(const TestCase &result,
                                       const Limits &limits) {
  if (policy == RepeatPolicy::ResultOnly)
    return repeat(result, limits);
  for (unsigned attempts = repeatsTrials() ? runsForRate : 1;; --attempts) {
    auto verdict = runFresh(result, limits);
    if (!verdict || verdict->interesting || verdict->isInvalid() ||
        attempts == 1 || limits.isCancelled())
      return verdict;
  }
}

bool FlakyPolicy::tighten() {
  if (repeatsTrials())
    return false;
  policy = RepeatPolicy::EveryPromisingTrial;
  return true;
}

Expected<FailureRate> FlakyPolicy::measure(const TestCase &testCase,
                                           const Limits &limits) {
  FailureRate measured;
  for (unsigned runs : {runsIfAllFail, runsForRate - runsIfAllFail}) {
    if (Error error =
            addRuns(testCase, runs, Isolation::Fresh, limits, measured))
      return error;
    if (hasEnoughRuns(measured))
      break;
  }
  return measured;
}

} // namespace trireduce
