#ifndef TRI_REDUCE_REDUCER_DRIVER_CAPTUREDPROGRAM_H
#define TRI_REDUCE_REDUCER_DRIVER_CAPTUREDPROGRAM_H

#include "oracles/launches/LaunchMonitor.h"
#include "reducer/driver/Load.h"

namespace trireduce {

/// One distinct failure of a program, and the compilations that show it.
struct ProgramFailure {
  /// It is empty if they pass when they are replayed, or cannot be replayed.
  Failure failure;
  /// In that case, this says why.
  std::string reason;
  /// The compiler that it was replayed on.
  Compiler::Info compiler;
  /// Their indices in `CapturedProgram::compilations`.
  std::vector<size_t> compilations;
};

/// A program that has been captured.
struct CapturedProgram {
  /// Runs the program. On a stand-in GPU, its launches run on the CPU
  /// unchecked.
  static Expected<CapturedProgram> run(const InputSource &source,
                                       const Setup &setup, Observer &observer);
  /// Runs the program, and leaves its launches to `monitor`.
  static Expected<CapturedProgram> run(const InputSource &source,
                                       const Setup &setup,
                                       LaunchMonitor &monitor,
                                       Observer &observer);
  /// Runs the program under a monitor that has `settings` and the limits of
  /// `setup`, and sets `ledger` to what it has seen.
  static Expected<CapturedProgram> run(const InputSource &source,
                                       const Setup &setup,
                                       LaunchMonitor::Settings settings,
                                       LaunchLedger &ledger,
                                       Observer &observer);

  bool exitedWell() const { return status.code == 0 && status.signal == 0; }
  /// Returns a phrase such as "SIGABRT" or "exit status 1".
  std::string describeStatus() const;
  /// Returns whether a compilation went wrong, or the program failed with a
  /// reproducer in its output.
  bool hasFailure() const;
  /// Otherwise, this says how it ended.
  Error explainNoFailure() const;

  /// Replays each compilation, and fills `failures`. If none of them turns out
  /// to have gone wrong, it clears `compilations`.
  Error classify(const CompilerChoice &choice, const Setup &setup,
                 CompilerCache &compilers, Observer &observer);

  /// Fails if `--pick` names none of its compilations.
  Error checkPick(size_t pick) const;
  /// Returns the index of the compilation that says most of why the program
  /// failed.
  size_t lead() const;

  /// Returns the IR of a compilation, if it has any, as an input by itself.
  LoadedInput inputOf(size_t compilation) const;

  std::vector<Compilation> compilations;
  /// Its output, as a log.
  LoadedInput output;
  ExitStatus status;
  bool sawCompilation = false;
  /// Whether a stand-in took the place of the GPU, and skipped any launch.
  bool hadStandIn = false, skippedLaunches = false;
  /// The exception or the status that it failed with, if no compilation raised
  /// that.
  std::string otherEnding;
  /// The one of the lead comes first. It is empty until `classify` is called.
  std::vector<ProgramFailure> failures;
};

/// Fails if `--pick` names none of a program's `count` failing launches.
Error checkPickOfLaunch(size_t pick, size_t count);

/// Returns whether `failure` can be the one that the program had.
bool isAsRecorded(const Failure &failure, const Compilation &compilation);

/// Returns the interpreter on which a script of `compilation` is run, and the
/// kernel with the variables that it then has.
std::pair<std::string, Kernel> kernelFor(const Compilation &compilation,
                                         const CompilerChoice &choice,
                                         const Setup &setup);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_CAPTUREDPROGRAM_H
