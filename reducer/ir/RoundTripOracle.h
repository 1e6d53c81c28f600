#ifndef TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H
#define TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H

#include "oracles/Oracle.h"
#include "pipeline/Compiler.h"

namespace trireduce {

/// Wraps an oracle, and can be told to judge candidates in custom form as well.
///
/// Trials use generic form, and results are written in custom form. A verifier
/// sometimes accepts an op that its own printer crashes on or misprints. That
/// is too rare to pay for in every search, so this starts switched off.
class RoundTripOracle : public Oracle {
public:
  RoundTripOracle(Oracle &inner, Compiler &compiler, size_t megabytes)
      : inner(inner), compiler(compiler), megabytes(megabytes) {}

  /// Returns false if it was on already.
  bool switchOn() { return !std::exchange(on, true); }

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override;
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override {
    return inner.confirm(result, cancelled);
  }
  double timeLimit() const override { return inner.timeLimit(); }
  bool adjust(Adjustment adjustment) override {
    return inner.adjust(adjustment);
  }
  void adopt(const Verdict &verdict) override { inner.adopt(verdict); }

private:
  Oracle &inner;
  Compiler &compiler;
  size_t megabytes;
  bool on = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H
