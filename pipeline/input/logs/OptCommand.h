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
  bool allowsUnregistered = false, splitsInput = false;
};

/// Returns whether `program` is named like `mlir-opt`.
bool isOptTool(StringRef program);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_OPTCOMMAND_H
