#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H

#include "oracles/launches/Finding.h"
#include "oracles/launches/KernelCache.h"
#include "oracles/launches/LentLaunch.h"

#include "llvm/Support/ThreadPool.h"

namespace trireduce {

/// What came of one launch. With no finding and no reason, it is clean.
struct LaunchVerdict {
  std::optional<Finding> finding;
  /// Why it was not checked, or not to the end.
  std::string uncheckedBecause;
  /// Undefined behaviour that is no finding, since a GPU may well tolerate it.
  std::string warning;
  /// Whether the program's tensors now hold its results.
  bool hasResults = false;
  /// Its results would be garbage, so the program is to raise an exception.
  bool stopsProgram = false;
  bool isTimedOut = false;
};

/// Runs the launches of a program on the CPU, and judges them. Any thread may
/// call it.
class LaunchChecker {
public:
  struct Settings {
    Limits limits;
    /// Without this, only the reference runs.
    bool compares = true;
    /// Returns whether a finding is the first of its bug. The inputs of only
    /// that launch are saved.
    std::function<bool(const Finding &)> isNew;
  };

  /// With `jobs` above 1, the compiled IR runs beside the reference.
  static Expected<std::unique_ptr<LaunchChecker>>
  create(CompilerCache &compilers, unsigned jobs);

  /// Carries out the launch that the process at `channel` waits for. Fails only
  /// if the machine or a worker does, or the process has gone.
  Expected<LaunchVerdict> check(ProgramChannel &channel,
                                const ProgramRequest &request,
                                const Settings &settings);

  LaunchChecker(CompilerCache &compilers, unsigned jobs)
      : kernels(compilers), jobs(jobs),
        helpers(llvm::hardware_concurrency(jobs)) {}

private:
  class Trial;

  KernelCache kernels;
  const unsigned jobs;
  /// A worker keeps the code of its kernels, so each form has its own workers.
  std::unique_ptr<Device> forReferences, forCompiled;
  /// For each kernel's hash, the pass that has made its result wrong.
  std::map<std::string, std::string> culprits;
  std::mutex mutex;
  llvm::DefaultThreadPool helpers;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H
