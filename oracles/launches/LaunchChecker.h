#ifndef TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H
#define TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H

#include "oracles/devices/simt/Emulator.h"
#include "oracles/launches/Finding.h"
#include "oracles/launches/LaunchRuns.h"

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

/// Judges the launches of a program by their runs on the CPU. Any thread may
/// call it.
class LaunchChecker {
public:
  struct Settings {
    Limits limits;
    /// If it is the emulator, a launch that the CPU finds clean runs there too.
    DeviceKind device = DeviceKind::Cpu;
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

  /// Returns the emulator for which `compiler` lowers, and opens it if need be.
  Expected<Emulator &> emulatorFor(Compiler &compiler, DeviceKind kind);

  KernelCache kernels;
  std::map<const Compiler *, std::unique_ptr<Emulator>> emulators;
  const unsigned jobs;
  LaunchRuns::Cpus cpus;
  /// For each kernel's hash, the pass that has made its result wrong.
  std::map<std::string, std::string> culprits;
  std::mutex mutex;
  llvm::DefaultThreadPool helpers;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_LAUNCHCHECKER_H
