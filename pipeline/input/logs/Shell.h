#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_SHELL_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_SHELL_H

#include "support/Strings.h"

namespace trireduce::logs {

/// One command of a shell line, with its quotes removed and nothing expanded.
struct ShellCommand {
  std::vector<std::string> words;
  /// The files that `<` and `>` name for its standard input and output.
  std::string input, output;
  /// Its standard input is the output of the command before it.
  bool isPiped = false;
};

/// Splits `line` at pipes, `&&`, `||` and `;`, up to any comment. A stack dump
/// prints a pipeline without its quotes, so brackets hold a word together too.
/// There is always a first command, which may have no words.
std::vector<ShellCommand> splitShellLine(StringRef line);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_SHELL_H
