#ifndef TRI_REDUCE_REDUCER_DRIVER_CHECKPROGRAM_H
#define TRI_REDUCE_REDUCER_DRIVER_CHECKPROGRAM_H

#include "reducer/driver/CapturedProgram.h"
#include "reducer/driver/SearchSettings.h"

namespace trireduce {

struct CheckRequest {
  InputSource input;
  /// Of this, the target and the limits count.
  Setup setup;
  SearchSettings search;
  /// The folder for reproducers, which is made once there is one. No file in it
  /// is ever replaced.
  std::string folder = "tri-reduce-findings";
  /// As in `LaunchMonitor::Settings`.
  std::optional<size_t> repeats;
};

struct CheckResult {
  /// Returns 1 for a finding, and otherwise 3 unless there was a launch and
  /// each was checked.
  ExitCode exitCode() const;

  CapturedProgram program;
  /// Its findings include the compilations that failed.
  LaunchLedger ledger;
};

/// Runs a program, checks each of its launches, and reduces each bug of the
/// compiler's that it meets.
Expected<CheckResult> checkProgram(const CheckRequest &request,
                                   Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_CHECKPROGRAM_H
