/// The groups of flags that several commands have. docs/commands.md describes
/// each flag.

#ifndef TRI_REDUCE_TOOLS_COMMONFLAGS_H
#define TRI_REDUCE_TOOLS_COMMONFLAGS_H

#include "corpus/store/Publish.h"
#include "corpus/triage/BatchSettings.h"
#include "reducer/driver/ReduceLoaded.h"
#include "tools/Console.h"
#include "tools/Flags.h"

namespace trireduce {

/// The flags that choose a compiler.
struct CompilerFlags {
  void add(Flags &flags, Setup &setup);
  /// Adds the flags that only a command which runs passes has, too.
  void addForReplay(Flags &flags, Setup &setup);
  /// Returns a choice for each `--python`, or a single one if there is none.
  std::vector<CompilerChoice> each() const;
  /// Returns the one choice that a search runs on.
  Expected<CompilerChoice> only() const;

  CompilerChoice common;
  std::vector<std::string> pythons;
};

void addJson(Flags &flags, Console &console);
/// Adds `--json`, `--quiet` and `--verbose`.
void addOutput(Flags &flags, Console &console);

void addInput(Flags &flags, InputSource &source);
/// Fails unless exactly one of an input and a program is given.
Error checkInput(const InputSource &source, StringRef command);

void addPipeline(Flags &flags, Setup &setup);
/// Adds `--target`, which is bound to one string or to a list of them.
void addTarget(Flags &flags, std::string &target);
void addTargets(Flags &flags, std::vector<std::string> &targets);
void addCompileOptions(Flags &flags, Setup &setup);
void addEnvironment(Flags &flags, Setup &setup);
/// Adds `--oracle`, which takes those that `isAllowed`, or else all.
void addOracle(Flags &flags, Setup &setup,
               bool (*isAllowed)(const OracleKind &) = nullptr);
void addLimits(Flags &flags, TrialLimits &limits,
               const std::string &timeoutHelp =
                   "The limit for one trial (default: from the first replay)");
Flag addDevice(Flags &flags, Setup &setup, bool allowsGpus);
void addLaunch(Flags &flags, Setup &setup);
void addJobs(Flags &flags, unsigned &jobs);

/// Adds all that `replay` has.
void addReplay(Flags &flags, Console &console, InputSource &source,
               CompilerFlags &compiler, Setup &setup);
void addSearch(Flags &flags, SearchSettings &search);
void addMaxTime(Flags &flags, SearchSettings &search);

/// Adds `--store`, and returns it.
Flag addStore(Flags &flags, StoreRequest &store, bool &failsOnNews);
Flag addLabel(Flags &flags, BatchSettings &batch);
/// Adds the flags of a command that puts failures into `store`.
void addIntake(Flags &flags, BatchSettings &batch, const Flag &store);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_COMMONFLAGS_H
