#ifndef TRI_REDUCE_ORACLES_CRASH_HANGPOLICY_H
#define TRI_REDUCE_ORACLES_CRASH_HANGPOLICY_H

#include "pipeline/Outcome.h"

#include <atomic>
#include <limits>
#include <optional>

namespace trireduce {

/// Decides how long a run may take before it counts as a hang. While a crash is
/// reduced, that only keeps a candidate from holding up the search. While a
/// hang is reduced, the limit is the very condition.
class HangPolicy {
public:
  /// `fixedSeconds` is the user's limit, and `firstRunSeconds` is what the
  /// input's first run took.
  HangPolicy(std::optional<double> fixedSeconds, double firstRunSeconds);

  /// Returns the limit that the input's first run was stopped at, if it hung.
  double firstRunLimit() const;
  /// Says that a hang is being reduced. The passes before the one that hangs
  /// took `secondsOfRealWork`. If it is known how long a run with no
  /// passes takes, the search starts with a limit not far above that.
  void holdHang(double secondsOfRealWork,
                std::optional<double> secondsOfNoWork = std::nullopt);
  bool holdsHang() const { return workSeconds != unlimited; }

  /// Returns the limit that the user is told of.
  double limit() const { return seconds; }
  /// `share` is the candidate's part of the input's work, by its size and
  /// passes.
  double trialLimit(double share = 1) const;
  double confirmationLimit() const;
  /// Returns the value of `Verdict::nearMiss` for a run.
  double nearMiss(const Outcome &outcome) const;

  /// Follows the time that the best candidate takes.
  void adopt(double runSeconds);
  /// These work only for a hang, and return whether they did. A limit can be
  /// loosened once, and tightened until it has the full margin.
  bool loosen();
  bool tighten();

private:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();
  enum class Phase {
    /// Every trial that still hangs costs its whole limit, so the search starts
    /// with one that shrinks with the candidate.
    Quick,
    /// The limit is short, but fits the input's own size.
    Short,
    /// Trials have the whole margin that a result needs.
    Full,
  };

  const std::optional<double> fixedSeconds;
  std::atomic<double> seconds;
  /// What the passes before the hanging one take, if a hang is being reduced.
  double workSeconds = unlimited;
  double idleSeconds = 0;
  Phase phase = Phase::Short;
  bool isLoosened = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_HANGPOLICY_H
