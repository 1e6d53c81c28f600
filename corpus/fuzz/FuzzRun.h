#ifndef TRI_REDUCE_CORPUS_FUZZ_FUZZRUN_H
#define TRI_REDUCE_CORPUS_FUZZ_FUZZRUN_H

#include "corpus/fuzz/FuzzRequest.h"
#include "corpus/triage/Intake.h"
#include "support/Random.h"

#include <atomic>

namespace trireduce {

/// What the parts of one run of the fuzzer share: its clock, its store, and
/// what it has found. Only `isSearchOver` and `limits` are for other threads.
class FuzzRun {
public:
  FuzzRun(const FuzzRequest &request, Observer &observer);

  Error openStore();

  /// Returns the time until the whole run has to end, if it has to.
  std::optional<double> secondsLeft() const;
  bool isOver() const;
  /// The search ends before the run does, which leaves time to reduce its last
  /// failures and to explain its buckets.
  bool isSearchOver() const;
  /// Returns the limits of one input of the search.
  Limits limits() const;

  /// Returns the source of a round's choices for one purpose. It differs once
  /// the store has more coverage, so that no night repeats the one before.
  Random randomFor(uint64_t round, StringRef purpose = "") const;

  Whereabouts whereaboutsOf(uint64_t round, bool isGenerated) const;
  /// Returns the setup under which an input shows `failure` again.
  Setup setupFor(const Failure &failure, DeviceKind device) const;

  /// Notes that this run has added to `bucket`. `script` is one of this run's
  /// that fails to compile in that way, if there is one.
  void noteFind(const std::string &bucket, const Failure &failure,
                const std::string &script = "");
  void noteUnstored(const Whereabouts &where, const Failure &failure);

  const FuzzRequest &request;
  const BatchSettings &settings;
  Observer &observer;
  const Stopwatch stopwatch;
  UnreadList unread;
  CompilerCache compilers;
  /// It counts microseconds since 1970.
  const int64_t started = Event::now("", {}).time;
  /// These are set by `openStore`.
  std::optional<Intake> intake;
  /// What earlier runs have left, and this one goes on from. A run with a
  /// number of rounds repeats the first one with its seed, and so gets what
  /// that got.
  std::vector<BuildCoverage> earlierCoverage;
  /// Each has its bucket.
  std::vector<std::pair<Triggered, std::string>> earlierTriggers;
  /// The interpreter that generated kernels are compiled in, if there are any.
  std::string python;
  /// Each bucket that this run has added to, with its script or "".
  std::map<std::string, std::string> finds;

private:
  size_t earlierInputs = 0;
  std::set<std::string> explained;
  std::atomic<size_t> unexplainedFinds = 0;
};

/// Returns whether the compiler has only said, in an orderly way, that it does
/// not support something. That is no bug.
bool isUnsupported(const Failure &failure);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_FUZZRUN_H
