#ifndef TRI_REDUCE_REDUCER_DRIVER_REDUCEPROGRAM_H
#define TRI_REDUCE_REDUCER_DRIVER_REDUCEPROGRAM_H

#include "reducer/driver/Reduce.h"
#include "reducer/driver/ReduceScript.h"

namespace trireduce {

/// The outputs of a program's reduction name a reproducer, a script or both.
/// With both, whichever exist are written. With one, it is an error if that
/// does not exist, and the other is then written under its default name.
struct ProgramResult {
  CapturedProgram program;
  /// The index of the compilation that was reduced, unless none was recorded.
  std::optional<size_t> chosen;
  /// At least one of these is set.
  std::optional<ReduceResult> ir;
  std::optional<ScriptResult> script;
  std::string explainCommand;
  /// The files that were written.
  ReduceOutputs written;
  /// Why what was asked for is not among them.
  std::optional<ErrorReport> shortfall;
};

/// Captures the program of `request`, and reduces the compilation that is
/// picked, or else the one that ended it. Under an oracle that runs kernels, it
/// reduces the first launch that shows that oracle's kind of failure.
Expected<ProgramResult> reduceProgram(const ReduceRequest &request,
                                      Observer &observer);

/// Does the same for a program that has been captured, and perhaps classified.
Expected<ProgramResult> reduceCaptured(const ReduceRequest &request,
                                       CapturedProgram program,
                                       Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_REDUCEPROGRAM_H
