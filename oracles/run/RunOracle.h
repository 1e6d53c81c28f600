#ifndef TRI_REDUCE_ORACLES_RUN_RUNORACLE_H
#define TRI_REDUCE_ORACLES_RUN_RUNORACLE_H

#include "oracles/Oracle.h"
#include "oracles/run/Examiner.h"

namespace trireduce {

/// Holds a candidate to the input's wrong result or fault.
class RunOracle : public Oracle {
public:
  /// `first` is what `input` showed, which is a failure. `seconds`, if it is
  /// set, is the limit of a run.
  RunOracle(Examiner &examiner, const TestCase &input, RunResult first,
            std::optional<double> seconds, size_t megabytes);

  Expected<Verdict> judge(const TestCase &candidate,
                          const Cancelled &cancelled) override;
  /// If the IR has been reduced, the verdict's launch has its buffers cut to
  /// what is accessed, unless the failure needs more.
  Expected<Verdict> confirm(const TestCase &result,
                            const Cancelled &cancelled) override;
  double timeLimit() const override { return settings.limits.seconds; }

private:
  struct Trial {
    Verdict verdict;
    Launch trimmed;
  };

  Expected<Trial> runOnce(const TestCase &testCase, const Cancelled &cancelled,
                          Isolation isolation) const;
  /// Turns an interesting `verdict` down unless the candidate is blamed on the
  /// input's pass. This is for a pass of Triton's own stages, which no pipeline
  /// lists.
  Expected<Verdict> judgeBlame(const TestCase &candidate, Verdict verdict,
                               const Cancelled &cancelled) const;
  /// Says how `result` differs from the input's. It is empty if it does not.
  std::string differenceFromFirst(const RunResult &result) const;

  Examiner &examiner;
  const std::string inputIr;
  const RunResult first;
  /// The pass that is to blame, if it is in the pipeline.
  std::string culprit;
  RunSettings settings;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_RUNORACLE_H
