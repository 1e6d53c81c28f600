#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHLEDGER_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHLEDGER_H

#include "oracles/launches/Finding.h"
#include "oracles/launches/Messages.h"
#include "pipeline/input/CompiledKernel.h"
#include "pipeline/input/Journal.h"

namespace trireduce {

/// All that is known of the launches of a program.
struct LaunchLedger {
  /// A mistake that raised an exception, which the program may have expected.
  struct Refusal {
    Finding finding;
    LaunchMistake mistake;
  };

  bool has(const Finding &finding) const;
  /// Adds `finding`, or counts it with the same bug. Returns whether it is new.
  bool add(Finding finding);
  void addUnchecked(const std::string &kernel, const std::string &reason,
                    const std::string &test, size_t count = 1);
  /// Makes a finding of each refusal whose exception is in one of `endings`.
  void blameRefusals(ArrayRef<Ending> endings);
  /// Takes in what the journal says, once the program has ended.
  void settle(const Journal &journal, bool hasFailed);
  size_t countUnchecked() const;

  size_t launches = 0;
  /// The launches that were left out, as asked, since they repeat others.
  size_t repeats = 0;
  std::set<std::string> kernels;
  std::vector<Finding> findings;
  std::vector<Unchecked> unchecked;
  std::vector<Refusal> refusals;
  /// The kernels that were compiled and never launched, if those are wanted.
  std::vector<CompiledKernel> unlaunched;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHLEDGER_H
