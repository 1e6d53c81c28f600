#ifndef TRI_REDUCE_ORACLES_CRASH_FLAKYPOLICY_H
#define TRI_REDUCE_ORACLES_CRASH_FLAKYPOLICY_H

#include "oracles/Oracle.h"
#include "oracles/crash/FailureMatcher.h"
#include "pipeline/Compiler.h"

#include <atomic>

namespace trireduce {

/// What has to fail repeatedly, each time in a new process.
enum class RepeatPolicy {
  /// The failure is steady, so one run in a warm worker decides a trial.
  Never,
  /// The input always fails, but in different ways. A trial is one run in a
  /// worker of its own, where the bug shows reliably.
  ResultOnly,
  /// The input does not always fail.
  EveryTrial,
  /// A failure that looked steady went missing. A trial is repeated only if it
  /// first fails in a worker of its own.
  EveryPromisingTrial,
};

/// Decides how often, and in what isolation, a test case is run before it
/// counts as failing.
class FlakyPolicy {
public:
  using RunOnce = std::function<Expected<Verdict>(const TestCase &, Isolation,
                                                  const Limits &)>;

  /// `runOnce` judges by `matcher`. Up to `jobs` runs go side by side.
  FlakyPolicy(FailureMatcher &matcher, RunOnce runOnce, unsigned jobs)
      : matcher(matcher), runOnce(std::move(runOnce)), jobs(jobs) {}

  /// Runs `input` again, to learn its rate and its symptoms. It then chooses
  /// the `RepeatPolicy`, and holds the matcher to those symptoms.
  Error calibrate(const TestCase &input, const Verdict &firstRun,
                  const Limits &limits);
  const FailureRate &inputRate() const { return rate; }
  RepeatPolicy repeatPolicy() const { return policy; }

  Expected<Verdict> judge(const TestCase &candidate, const Limits &limits);
  Expected<Verdict> confirm(const TestCase &result, const Limits &limits);
  /// Turns to repeated trials. Returns false if they were repeated already.
  bool tighten();

  /// Runs `testCase` in new processes, and counts the interesting runs.
  Expected<FailureRate> measure(const TestCase &testCase, const Limits &limits);

private:
  Expected<FailureRate> survey(const TestCase &input, const Verdict &firstRun,
                               const Limits &limits);
  Error addRuns(const TestCase &testCase, unsigned runs, Isolation isolation,
                const Limits &limits, FailureRate &counted);
  Expected<Verdict> runWarm(const TestCase &candidate, const Limits &limits);
  Expected<Verdict> runFresh(const TestCase &testCase, const Limits &limits);
  Expected<Verdict> repeat(const TestCase &testCase, const Limits &limits);
  bool repeatsTrials() const {
    return policy == RepeatPolicy::EveryTrial ||
           policy == RepeatPolicy::EveryPromisingTrial;
  }

  FailureMatcher &matcher;
  const RunOnce runOnce;
  const unsigned jobs;
  FailureRate rate;
  RepeatPolicy policy = RepeatPolicy::Never;
  /// How many more trials may be run again in a new process, to learn whether
  /// another crash is a symptom of the same bug.
  std::atomic<int> secondOpinions = 8;
  std::atomic<bool> hasAskedOfSteady = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_FLAKYPOLICY_H
