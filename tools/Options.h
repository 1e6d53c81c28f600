#ifndef TRI_REDUCE_TOOLS_OPTIONS_H
#define TRI_REDUCE_TOOLS_OPTIONS_H

#include "support/Error.h"
#include "support/Watch.h"

#include <optional>
#include <vector>

namespace trireduce {

/// The command line. docs/commands.md describes each option.
struct Options {
  std::string input, output;
  bool json = false, quiet = false;

  std::vector<std::string> pythons;
  std::string opt;
  std::vector<std::string> optArguments;
  bool allowUnregistered = false;
  std::optional<std::string> pipeline;
  bool skipUnknownPasses = false;

  std::string oracle = "crash";
  std::string match, test;
  unsigned jobs = 1;
  std::optional<double> timeout, maxTime;
  size_t megabytes = Limits().megabytes;

  bool listMoves = false;
  std::vector<std::string> moves, skippedMoves;
  bool noFinds = false;
};

using CommandFunction = Expected<ExitCode>(const Options &);

/// Each has a file in this folder.
CommandFunction reduceCommand, bisectCommand, replayCommand, doctorCommand;

/// Fills `options`, and returns the command to run. It returns null after it
/// has answered `--help` or `--version`.
Expected<CommandFunction *> parseCommandLine(int argc, char **argv,
                                             Options &options);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_OPTIONS_H
