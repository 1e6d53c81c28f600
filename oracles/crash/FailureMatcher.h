#ifndef TRI_REDUCE_ORACLES_CRASH_FAILUREMATCHER_H
#define TRI_REDUCE_ORACLES_CRASH_FAILUREMATCHER_H

#include "oracles/failure/Failure.h"
#include "support/Error.h"

#include <memory>
#include <mutex>

namespace re2 {
class RE2;
} // namespace re2

namespace trireduce {

/// Decides whether one run shows the failure that is being reduced. Any thread
/// may call it.
class FailureMatcher {
public:
  /// If `pattern` is not empty, a run matches if its messages, its failure's
  /// headline or its frames match that regular expression.
  static Expected<std::unique_ptr<FailureMatcher>> create(StringRef pattern);
  explicit FailureMatcher(std::unique_ptr<re2::RE2> pattern);
  ~FailureMatcher();

  /// With no pattern and no symptoms yet, any failure in the passes matches.
  bool matches(const Failure &failure, const Outcome &outcome) const;

  /// From now on, only the ways in which the input has failed match.
  void holdTo(std::vector<Failure> inputSymptoms);
  /// Lets another way of failing match, which has proved to be the same bug.
  void addSymptom(const Failure &symptom);

  /// Returns whether `failure` is a signal in the pass where the input had one,
  /// and so may be the same use of freed memory.
  bool isSignalInSamePass(const Failure &failure) const;

private:
  const std::unique_ptr<re2::RE2> pattern;
  mutable std::mutex mutex;
  std::vector<Failure> symptoms;
  /// The input itself failed in several ways.
  bool inputVaries = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_CRASH_FAILUREMATCHER_H
