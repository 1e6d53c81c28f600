#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_OPTCOMMAND_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_OPTCOMMAND_H

#include "pipeline/Pipeline.h"

namespace trireduce::logs {

/// What the command line of an `mlir-opt`-like tool asks for. It is only ever
/// read, never run.
struct OptCommand {
  /// Reads a `RUN` line, a stack dump, an old reproducer's header or prose.
  /// Returns nothing unless `line` holds a command with passes.
  static std::optional<OptCommand> find(StringRef line);
  /// Reads the words after the tool's name.
  static std::optional<OptCommand> parse(ArrayRef<std::string> arguments);

  Pipeline pipeline;
  /// The file that it names, if any.
  std::string input;
  /// The file that `-o` names, if any.
  std::string output;
  /// What `--split-input-file` splits the input at. It is empty without that.
  std::string splitMarker;
  bool allowsUnregistered = false;
  /// It has `--verify-diagnostics`, under which an error can be the right
  /// outcome.
  bool verifiesDiagnostics = false;
};

/// Returns whether `program` is named like `mlir-opt`.
bool isOptTool(StringRef program);

/// If `words` are a command of `iree-compile`, returns why it cannot be
/// replayed as it is, and the command that does replay it. Otherwise returns
/// "".
std::string explainIreeCompile(ArrayRef<std::string> words);

/// Does the same for a line of a log or of prose.
std::string explainIreeCompile(StringRef line);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_OPTCOMMAND_H
