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
  /// took `secondsOfRealWork`.
  void holdHang(double secondsOfRealWork);
  bool holdsHang() const { return slowSeconds != unlimited; }

  /// Returns the limit that the user is told of.
  double limit() const { return seconds; }
  double trialLimit() const;
  double confirmationLimit() const;
  /// Returns the value of `Verdict::nearMiss` for a run.
  double nearMiss(const Outcome &outcome) const;

  /// Follows the time that the best candidate takes.
  void adopt(double runSeconds);
  /// Each of these works once, and only for a hang. It returns whether it did.
  bool loosen();
  bool tighten();

private:
  static constexpr double unlimited = std::numeric_limits<double>::infinity();
  enum class Phase {
    /// Every trial that still hangs costs its whole limit, so the search starts
    /// with a short one.
    Short,
    Shorter,
    /// Trials have the whole margin that a result needs.
    Full,
  };

  const std::optional<double> fixedSeconds;
  std::atomic<double> seconds;
  /// The time above which a run that ends counts as slow.
  double slowSeconds = unlimited;
  double shortSeconds = unlimited;
  Phase phase = Phase::Short;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_HANGPOLICY_H
