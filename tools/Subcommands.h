#ifndef TRI_REDUCE_TOOLS_SUBCOMMANDS_H
#define TRI_REDUCE_TOOLS_SUBCOMMANDS_H

#include "tools/Options.h"

namespace CLI {
class App;
} // namespace CLI

namespace trireduce {

using AddOptions = void(CLI::App &, Options &);

/// They are in CommandLine.cpp.
AddOptions addReduce, addReplay, addBisect, addExtract, addTriage, addRun,
    addFuzz, addRecheck, addStatus, addMark, addMerge, addDoctor, addCompletion;

struct Subcommand {
  std::string name, summary, examples;
  CommandFunction *run;
  AddOptions *addOptions;
};

/// The first is the default.
ArrayRef<Subcommand> subcommands();

/// What its help ends with.
std::string footerOf(const Subcommand &command);

struct Flag {
  /// Without its dashes.
  std::string name, help;
  bool takesValue = false;
  /// Separated by spaces. Empty if any value will do.
  std::string choices;
};

/// Its long options.
std::vector<Flag> flagsOf(const Subcommand &command);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_SUBCOMMANDS_H
