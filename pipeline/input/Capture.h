#ifndef TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
#define TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H

#include "pipeline/backends/Backends.h"
#include "pipeline/input/Input.h"
#include "support/Process.h"

namespace trireduce {

/// What a program was compiling with Triton when that went wrong.
struct Capture {
  /// The compilations that raised, then those that never ended. Failing both,
  /// what the program's output holds.
  Input input;
  /// The interpreter of the first, and the settings that it had. Empty if
  /// nothing was recorded.
  std::string python;
  std::map<std::string, std::string> environment;
  /// Set if it had got past the passes.
  std::optional<Target> codegen;

  ExitStatus status;
  /// It was stopped, because one pipeline outlasted the limit.
  bool hung = false;
};

/// Runs `command` with Triton's caches off, and records each compilation in it
/// and in its subprocesses. `onOutput` gets its output as it comes, and
/// `observer` the same as a log afterwards.
Expected<Capture> capture(ArrayRef<std::string> command, double hangSeconds,
                          llvm::function_ref<void(StringRef)> onOutput,
                          const LineObserver &observer);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_CAPTURE_H
