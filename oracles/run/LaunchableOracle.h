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
  /// With `runsOnGpu`, the inner oracle does all of that already, except for
  /// the arguments.
  LaunchableOracle(std::unique_ptr<Oracle> inner, Compiler &compiler,
                   Pipeline realPipeline, bool runsOnGpu)
      : inner(std::move(inner)), compiler(compiler),
        realPipeline(std::move(realPipeline)), runsOnGpu(runsOnGpu) {}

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
  /// A binary takes ten times as long as the passes, and few candidates have
  /// none. So trials build one only after a confirmation has failed.
  bool buildsEveryCandidate = false;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_LAUNCHABLEORACLE_H
