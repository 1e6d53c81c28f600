#ifndef TRI_REDUCE_REDUCER_DRIVER_REPLAY_H
#define TRI_REDUCE_REDUCER_DRIVER_REPLAY_H

#include "oracles/diagnosis/Diagnosis.h"
#include "reducer/driver/Setup.h"

namespace trireduce {

struct ReplayRequest {
  InputSource input;
  /// The input is replayed on each of these.
  std::vector<CompilerChoice> compilers = {{}};
  Setup setup;
};

/// The replay on one compiler.
struct ReplayResult {
  Compiler::Info compiler;
  /// Why it could not be replayed. The fields below are then incomplete.
  std::optional<ErrorReport> error;
  ResolvedPipeline resolved;
  /// The launch file beside the input, if the oracle does not run it.
  std::string skippedLaunch;
  /// It is empty if the input passes.
  Failure failure;
  /// If the input passes, this says so, and what might still make it fail.
  std::string explanation;
  /// How it compares with the failure in the log, if the input is one.
  std::optional<Agreement> agreement;
  double seconds = 0;
};

/// Runs the input once on each compiler. One that cannot run it stops no other.
/// Of several reproducers, all take the first that fails on any of them.
Expected<std::vector<ReplayResult>> replay(const ReplayRequest &request,
                                           Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REPLAY_H
