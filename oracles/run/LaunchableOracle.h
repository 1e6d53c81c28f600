#ifndef TRI_REDUCE_ORACLES_RUN_LAUNCHABLEORACLE_H
#define TRI_REDUCE_ORACLES_RUN_LAUNCHABLEORACLE_H

#include "oracles/Oracle.h"
#include "pipeline/Compiler.h"

namespace trireduce {

/// Holds a wrong result to what a script can show on a GPU. A candidate has to
/// be wrong under Triton's whole pipeline as well as under its own, to take the
/// arguments that Triton's launcher passes, and to compile to a binary.
class LaunchableOracle : public Oracle {
public:
  /// `whole` is the input with that pipeline. With `runsOnGpu`, the inner
  /// oracle runs all passes and builds a binary already.
  static Expected<std::unique_ptr<Oracle>> create(std::unique_ptr<Oracle> inner,
                                                  Compiler &compiler,
                                                  const Reproducer &whole,
                                                  bool runsOnGpu);

  LaunchableOracle(std::unique_ptr<Oracle> inner, Compiler &compiler,
                   Pipeline realPipeline, bool runsOnGpu,
                   size_t ignoredOperands)
      : inner(std::move(inner)), compiler(compiler),
        realPipeline(std::move(realPipeline)), runsOnGpu(runsOnGpu),
        ignoredOperands(ignoredOperands) {}

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override;
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override;
  double timeLimit() const override { return inner->timeLimit(); }
  bool adjust(Adjustment adjustment) override {
    return adjustment == Adjustment::Stricter &&
           !std::exchange(buildsEveryCandidate, true);
  }

private:
  /// Turns `verdict` down unless `testCase` meets the further conditions.
  Expected<Verdict> narrow(Expected<Verdict> verdict, TestCase testCase,
                           bool builds, const Cancelled &cancelled);

  const std::unique_ptr<Oracle> inner;
  Compiler &compiler;
  const Pipeline realPipeline;
  const bool runsOnGpu;
  /// How many operands the combiners of the input ignore.
  const size_t ignoredOperands;
  /// A binary takes ten times as long as the passes, and few candidates have
  /// none. So trials build one only after a confirmation has failed.
  bool buildsEveryCandidate = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_LAUNCHABLEORACLE_H
