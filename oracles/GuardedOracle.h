#ifndef TRI_REDUCE_ORACLES_GUARDEDORACLE_H
#define TRI_REDUCE_ORACLES_GUARDEDORACLE_H

#include "oracles/Oracle.h"

namespace trireduce {

/// Wraps an oracle, and holds the candidates that it finds interesting to
/// further conditions.
class GuardedOracle : public Oracle {
public:
  /// Returns why a candidate is turned down after all, or else "". A
  /// `Rejection` turns it down too. Several threads call it at once.
  using Guard =
      std::function<Expected<std::string>(const TestCase &, const Cancelled &)>;

  explicit GuardedOracle(Oracle &inner) : inner(inner) {}
  explicit GuardedOracle(std::unique_ptr<Oracle> inner)
      : inner(*inner), owned(std::move(inner)) {}

  /// No trial may be running during either. A guard of trials has nothing to
  /// add to a confirmation.
  void guardAll(Guard guard) { guards.emplace_back(std::move(guard), true); }
  void guardTrials(Guard guard) {
    guards.emplace_back(std::move(guard), false);
  }

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override {
    return guarded(inner.judge(candidate, cancelled), candidate, cancelled,
                   /*isResult=*/false);
  }
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return guarded(inner.confirm(result, cancelled), result, cancelled,
                   /*isResult=*/true);
  }
  double timeLimit() const override { return inner.timeLimit(); }
  bool adjust(Adjustment adjustment) override {
    return inner.adjust(adjustment);
  }
  Expected<std::string> anchor(const TestCase &testCase) override {
    return inner.anchor(testCase);
  }
  void adopt(const Verdict &verdict) override { inner.adopt(verdict); }

private:
  Expected<Verdict> guarded(Expected<Verdict> verdict,
                            const TestCase &candidate,
                            const Cancelled &cancelled, bool isResult) const;

  Oracle &inner;
  const std::unique_ptr<Oracle> owned;
  /// Each guard, and whether it applies to results too.
  std::vector<std::pair<Guard, bool>> guards;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_GUARDEDORACLE_H
