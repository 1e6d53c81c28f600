#ifndef TRI_REDUCE_ORACLES_CRASH_CRASHORACLE_H
#define TRI_REDUCE_ORACLES_CRASH_CRASHORACLE_H

#include "oracles/Oracle.h"
#include "oracles/failure/Replay.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace re2 {
class RE2;
} // namespace re2

namespace trireduce {

/// How often a reproducer failed, each time in a new process.
struct FailureRate {
  /// "fails in 3 of 20 runs, with 2 symptoms".
  std::string describe() const;
  unsigned runs = 0, failures = 0;
  /// One failure for each way in which it showed.
  std::vector<Failure> symptoms;

  bool isFlaky() const { return failures < runs || symptoms.size() > 1; }
};

/// Holds a candidate to the input's own failure, or to a regular expression.
class CrashOracle : public Oracle {
public:
  struct Settings {
    /// Replaces the input's failure, if not empty.
    std::string match;
    /// The limit of a trial. By default it follows the measured runs.
    std::optional<double> seconds;
    size_t megabytes = Limits().megabytes;
    unsigned jobs = 1;
  };

  /// Repeats `first`, a replay of `input`, to learn whether it is flaky. Null
  /// if no run is interesting.
  static Expected<std::unique_ptr<CrashOracle>>
  create(Compiler &compiler, const Reproducer &input, const Replay &first,
         const Settings &settings);
  CrashOracle(Compiler &compiler, Settings settings, bool together);
  ~CrashOracle() override;

  Expected<Verdict> judge(const Reproducer &candidate,
                          const Cancelled &cancelled) override;
  Expected<Verdict> confirm(const Reproducer &result,
                            const Cancelled &cancelled) override;
  bool loosen() override;
  bool tighten() override;
  void adopt(const Verdict &verdict) override;
  double timeLimit() const override { return seconds; }

  /// The failure that is being held.
  const Failure &failure() const { return rate.symptoms[0]; }
  const FailureRate &inputRate() const { return rate; }
  /// Runs `reproducer` in new processes, and counts the interesting runs.
  Expected<FailureRate> measure(const Reproducer &reproducer, unsigned runs);

private:
  Expected<Verdict> runOnce(const Reproducer &reproducer, Isolation isolation,
                            const Limits &limits);
  Expected<Verdict> runWarm(const Reproducer &candidate, const Limits &limits);
  Expected<Verdict> repeat(const Reproducer &reproducer, const Limits &limits,
                           unsigned needed);
  Expected<std::vector<Verdict>> runMany(const Reproducer &reproducer,
                                         unsigned runs, Isolation isolation);
  Error survey(const Reproducer &input, const Verdict &first);
  Error chooseHangLimit(const Reproducer &input);
  bool crashesElsewhere(const Verdict &verdict) const;
  void learn(const Failure &symptom);
  bool isInteresting(const Failure &failure, const Outcome &outcome) const;

  Compiler &compiler;
  const Settings settings;
  const bool together;
  std::unique_ptr<re2::RE2> pattern;
  FailureRate rate;
  std::atomic<double> seconds = 0;
  /// Those that the input did not show.
  std::vector<Failure> laterSymptoms;
  mutable std::mutex mutex;
  /// How many more trials may be repeated to find those. Each is a new process.
  std::atomic<int> secondOpinions = 8;
  /// For a hang, the time above which a run that ends counts as slow.
  double slowSeconds = Limits().seconds;
  /// Trials run in new processes, and more than once.
  bool careful = false;
  /// Trials start in a worker of their own, where the bug shows reliably.
  /// Unless they are careful they end there, and only the result is repeated.
  bool screens = false;
  /// Every trial that still hangs costs its whole limit, so the search of a
  /// hang starts with a short one.
  double shortSeconds = Limits().seconds;
  bool hangLimitLowered = false, hangLimitRaised = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_CRASHORACLE_H
