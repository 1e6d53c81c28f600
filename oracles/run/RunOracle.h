#ifndef TRI_REDUCE_ORACLES_RUN_RUNORACLE_H
#define TRI_REDUCE_ORACLES_RUN_RUNORACLE_H

#include "oracles/Oracle.h"
#include "oracles/run/Examiner.h"

namespace trireduce {

/// Holds a candidate to the input's wrong result or fault. While the IR is
/// reduced, its launch is part of it: see runtime/Tags.h.
class RunOracle : public Oracle {
public:
  /// `found` is the examination of the input, which failed. With `seconds`,
  /// that is the limit of a run.
  RunOracle(Examiner &examiner, RunResult found, std::optional<double> seconds,
            size_t megabytes);

  Expected<Verdict> judge(const Reproducer &candidate,
                          const Cancelled &cancelled) override;
  Expected<Verdict> confirm(const Reproducer &result,
                            const Cancelled &cancelled) override;
  double timeLimit() const override { return settings.limits.seconds; }
  bool runsCandidates() const override { return true; }
  void annotate(ir::Module &module) const override;
  Expected<Reproducer> settle(const Reproducer &best) override;

  /// Of what was last settled. Nothing for a program with a `main`.
  const std::optional<Launch> &launch() const { return settled; }

private:
  RunResult examine(const Reproducer &reproducer, const Launch &launch,
                    const Cancelled &cancelled,
                    Isolation isolation = Isolation::Warm) const;
  bool holds(const RunResult &finding) const;

  Examiner &examiner;
  const RunResult first;
  RunSettings settings;
  std::optional<Launch> settled;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_RUNORACLE_H
