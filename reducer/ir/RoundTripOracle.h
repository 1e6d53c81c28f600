#ifndef TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H
#define TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H

#include "oracles/Oracle.h"
#include "pipeline/Compiler.h"

namespace trireduce {

/// Another oracle that can be told to judge candidates in custom form as well.
///
/// Trials use generic form, and results are written in custom form. A verifier
/// sometimes accepts an op that its own printer crashes on or misprints. That
/// is too rare to pay for in every search, so this starts switched off.
class RoundTripOracle : public Oracle {
public:
  RoundTripOracle(Oracle &inner, Compiler &compiler, size_t megabytes)
      : inner(inner), compiler(compiler), megabytes(megabytes) {}

  /// False if it was on already.
  bool switchOn() { return !std::exchange(on, true); }

  Expected<Verdict> judge(const Reproducer &candidate,
                          const Cancelled &cancelled) override;
  Expected<Verdict> confirm(const Reproducer &result,
                            const Cancelled &cancelled) override {
    return inner.confirm(result, cancelled);
  }
  bool loosen() override { return inner.loosen(); }
  bool tighten() override { return inner.tighten(); }
  void adopt(const Verdict &verdict) override { inner.adopt(verdict); }
  double timeLimit() const override { return inner.timeLimit(); }

private:
  Oracle &inner;
  Compiler &compiler;
  size_t megabytes;
  bool on = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_ROUNDTRIPORACLE_H
