#ifndef TRI_REDUCE_ORACLES_ORACLE_H
#define TRI_REDUCE_ORACLES_ORACLE_H

#include "oracles/failure/Failure.h"
#include "pipeline/TestCase.h"

#include <functional>

namespace trireduce {

/// An oracle's answer about one candidate.
struct Verdict {
  /// Returns a phrase that says why it is not interesting.
  std::string whyTurnedDown() const;
  /// Returns whether the compiler refused the candidate before running a pass.
  bool isInvalid() const { return failure && failure.beforePasses; }

  /// The candidate verifies, and shows what is being reduced.
  bool interesting = false;
  /// What the compiler did, interesting or not.
  Failure failure;
  /// The time that the compiler or script took for one run.
  double seconds = 0;
  /// If a hang is being reduced and this run was slow but did end, this is the
  /// share of the time limit that it took.
  double nearMiss = 0;
  /// Why it is not interesting, where `failure` does not tell.
  std::string reason;
  /// For an interesting kernel that was run, the launch that showed the
  /// failure, with every buffer sized.
  std::optional<Launch> launch;
};

/// Says that a verdict is no longer wanted. Whatever comes back is ignored.
using Cancelled = std::function<bool()>;

/// Decides which candidates are interesting. Several threads call `judge` at
/// once. An error means that the oracle has broken down, and ends the search; a
/// candidate that merely cannot be compiled or run gets a verdict.
class Oracle {
public:
  enum class Adjustment {
    /// `confirm` has refused what `judge` accepted, so trials have to be more
    /// like a confirmation.
    Stricter,
    /// The search has had near misses, so trials may accept a little more.
    Looser,
  };

  virtual ~Oracle() = default;

  /// Runs one trial, as cheaply as is safe.
  virtual Expected<Verdict> judge(const TestCase &candidate,
                                  const Cancelled &cancelled) = 0;

  /// Judges a result as a user will run it: as written, in a new process.
  virtual Expected<Verdict> confirm(const TestCase &result,
                                    const Cancelled &cancelled) = 0;

  /// Returns the time limit of a trial, in seconds.
  virtual double timeLimit() const = 0;

  /// Changes how trials are judged, while none is running. Returns false if
  /// they cannot go further in that direction.
  virtual bool adjust(Adjustment /*adjustment*/) { return false; }

  /// Holds later candidates to the way in which this interesting one reaches
  /// the failure, as far as the oracle can see that. No trial may be running.
  /// Returns a note for the user if it sees less than it should, or else "".
  virtual Expected<std::string> anchor(const TestCase & /*testCase*/) {
    return "";
  }

  /// Tells the oracle which verdict the search now builds on.
  virtual void adopt(const Verdict & /*verdict*/) {}
};

/// How often a test case failed, each time in a new process.
struct FailureRate {
  /// Returns a phrase such as "fails in 3 of 20 runs, with 2 symptoms".
  std::string describe() const;
  bool isFlaky() const { return failures < runs || symptoms.size() > 1; }
  void add(const Verdict &verdict);

  unsigned runs = 0, failures = 0;
  /// One failure for each way in which it showed.
  std::vector<Failure> symptoms;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_ORACLE_H
