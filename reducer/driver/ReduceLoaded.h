#ifndef TRI_REDUCE_REDUCER_DRIVER_REDUCELOADED_H
#define TRI_REDUCE_REDUCER_DRIVER_REDUCELOADED_H

#include "reducer/driver/Prepare.h"
#include "reducer/driver/SearchSettings.h"
#include "reducer/report/Report.h"

namespace trireduce {

struct SavedSideFailure {
  std::string path;
  Failure failure;
  bool lacksPasses = false;
};

struct ReduceResult {
  /// The report refers to this result.
  Report report() const;

  Reduction reduction;
  /// It is empty under a condition of the user's that needs no failure.
  Failure failure;
  /// The same as the whole input shows it.
  Failure inputFailure;
  ReplayCommand replay;
  /// What the input says, if it is a log.
  Diagnosis diagnosis;
  /// The source files of the program that the user ran, if any.
  std::set<std::string> sourceFiles;
  /// If it is set, the result fails under these passes too.
  std::optional<Pipeline> realPipeline;
  /// The limits that a trial had at the end.
  Limits limits;
  std::vector<std::string> skippedPasses;
  /// The name of the compiler on which the result has to pass, if there is one.
  std::string passesOn;
  /// If a fix could lie in a pass that the result no longer runs, this command
  /// checks for that.
  std::string fixCheck;
  /// The command that explains the original, if that has a failure.
  std::string explainCommand;
  /// These are measured only if the input is flaky.
  std::optional<FailureRate> inputRate, resultRate;
  std::vector<SavedSideFailure> savedSideFailures;
  double seconds = 0;
};

/// Finds the failure of a loaded input, and reduces it. `output` is the file
/// that the result will go to, if any. Unless only the passes are reduced, that
/// file always holds the best result so far.
Expected<ReduceResult>
reduceLoaded(const LoadedInput &loaded, const CompilerChoice &choice,
             const Setup &setup, const SearchSettings &search, StringRef output,
             CompilerCache &compilers, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REDUCELOADED_H
