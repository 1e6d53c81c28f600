#ifndef TRI_REDUCE_TOOLS_OPTIONS_H
#define TRI_REDUCE_TOOLS_OPTIONS_H

#include "pipeline/Compiler.h"

#include <map>
#include <optional>
#include <vector>

namespace trireduce {

/// Part `index` of `count`, from 1.
struct Shard {
  bool has(uint64_t hash) const { return hash % count + 1 == index; }

  uint64_t index = 1, count = 1;
};

/// The command line. docs/commands.md describes each option.
struct Options {
  /// The interpreter of a command that uses one compiler. Empty if none is
  /// named.
  StringRef python() const {
    return pythons.empty() ? "" : StringRef(pythons[0]);
  }

  /// Whether the oracle runs the IR, rather than only compiling it.
  bool runsProgram() const {
    return oracle == "miscompile" || oracle == "fault";
  }

  std::string input, output, report, lit;
  /// In place of `input`: inputs, seeds or stores, or a program to run.
  std::vector<std::string> paths, command;
  /// Counts from 1, and is 0 if not given.
  size_t pick = 0;
  bool noReplay = false;
  bool json = false, quiet = false;

  std::vector<std::string> pythons;
  std::string opt;
  std::vector<std::string> optArguments;
  std::string worker;
  std::vector<std::string> dialectPlugins, passPlugins;
  bool allowUnregistered = false, trustsOptions = false;
  std::optional<std::string> pipeline;
  bool skipUnknownPasses = false;
  Target target;
  /// What a captured program had set for its Triton.
  std::map<std::string, std::string> environment;

  /// Empty if not given, which leaves it to the input.
  std::string oracle;
  std::string match, test;
  std::string device = "cpu", launch, save;
  uint64_t seed = 0;
  unsigned jobs = 1;
  std::optional<double> timeout, maxTime;
  size_t megabytes = Limits().megabytes;

  bool listMoves = false;
  std::vector<std::string> moves, skippedMoves;
  bool noFinds = false;

  std::string store, junit, summary, html, label, bucket, url;
  Shard shard;
  bool failOnNew = false, noReduce = false;
  double reduceTime = 60;
  /// One input of many, whose warnings would drown the others'.
  bool isInBatch = false;

  std::vector<std::string> targets;
  uint64_t rounds = UINT64_MAX;
  bool shufflePasses = false;

  std::string shell;
};

using CommandFunction = Expected<ExitCode>(const Options &);

/// Their files are in this folder.
CommandFunction reduceCommand, bisectCommand, replayCommand, extractCommand,
    triageCommand, runCommand, fuzzCommand, recheckCommand, statusCommand,
    markCommand, mergeCommand, doctorCommand, completionCommand;

/// Fills `options`, and returns the command to run. It returns null after it
/// has answered `--help` or `--version`.
Expected<CommandFunction *> parseCommandLine(int argc, char **argv,
                                             Options &options);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_OPTIONS_H
