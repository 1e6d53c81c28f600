#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHRUNS_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHRUNS_H

#include "oracles/launches/KernelCache.h"
#include "oracles/launches/LentLaunch.h"

#include <atomic>

namespace trireduce {

/// A run on the CPU, and what it has left in lent memory.
struct LentExecution {
  /// Returns the first instance of a kind of undefined behaviour, or null.
  const RunEvent *eventOf(const char *kind) const;

  Execution execution;
  PlaneContents contents;
};

/// Makes the runs of one launch on the CPU, and compares results with the
/// reference's. A run that passes a limit is a `Rejection`.
class LaunchRuns {
public:
  /// A worker keeps the code of its kernels, so each form has its own workers.
  struct Cpus {
    std::unique_ptr<Device> forReferences, forCompiled;
  };

  LaunchRuns(const Cpus &cpus, const Limits &limits,
             const RunnableKernel::Form &source, const LentLaunch &lent,
             ProgramMemory &memory)
      : cpus(cpus), limits(limits), source(source), lent(lent), memory(memory) {
  }

  /// Sets `reference`.
  Error runReference();
  /// Runs the reference with its instances in reverse order. That must come
  /// before any comparison, whose varied runs use the same plane.
  Expected<LentExecution> runReversed();
  /// Runs IR that some or all of the passes have made. This may go on beside
  /// `runReference`.
  Expected<LentExecution> runTransformed(const Program &program,
                                         ArrayRef<Parameter> parameters);

  /// Returns the wrong result in `actual`, if there is one, and sets
  /// `argument`.
  Expected<Failure> compare(const PlaneContents &actual, std::string &argument);
  Expected<Failure> compare(const LentExecution &run, std::string &argument);

  LentExecution reference;
  std::atomic<bool> isTimedOut = false;

private:
  Expected<LentExecution> runOn(Device &cpu, const Program &program,
                                const Launch &launch, const LentRun &run);
  Expected<LentExecution> runSource(ProgramMemory::Plane plane,
                                    Variation variation);
  /// Makes sure that `varied` holds the first `count` variations.
  Error vary(size_t count);

  const Cpus &cpus;
  const Limits &limits;
  const RunnableKernel::Form &source;
  const LentLaunch &lent;
  ProgramMemory &memory;
  std::vector<PlaneContents> varied;
  size_t variations = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHRUNS_H
