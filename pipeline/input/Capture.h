#ifndef TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
#define TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H

#include "pipeline/input/ReadInput.h"
#include "support/Observer.h"
#include "support/Process.h"

namespace trireduce {

/// What a program was compiling with Triton when that went wrong.
struct Capture {
  /// The compilations that raised, then those that never ended, each with its
  /// own interpreter and settings. Failing both, it is what the program's
  /// output holds.
  Input input;
  /// Whether `input` comes from records of compilations, and not the output.
  bool isRecorded = false;
  ExitStatus status;
  /// The program was stopped, because one pipeline outlasted the limit.
  bool hung = false;
};

/// Runs `command` with Triton's caches off, and records each compilation in it
/// and in its subprocesses. `observer` gets its output as it comes, and
/// `onLine` gets the same as a log afterwards.
Expected<Capture> capture(ArrayRef<std::string> command, double hangSeconds,
                          Observer &observer, const LineHandler &onLine);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
