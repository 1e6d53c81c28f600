#ifndef TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H
#define TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H

#include "pipeline/backends/CompilerCache.h"
#include "reducer/driver/Load.h"

namespace trireduce {

/// The replay of one input of a batch on one compiler.
struct BatchReplay {
  /// Returns the name of its `Agreement`, "fails" if nothing was logged, or
  /// "cannot-replay".
  StringRef status() const;
  bool passes() const { return !error && !failure; }

  CompilerChoice choice;
  Compiler::Info compiler;
  /// Why it could not be replayed.
  std::optional<ErrorReport> error;
  Failure failure;
  /// How it compares with the failure in the log, if the input is one.
  std::optional<Agreement> agreement;
  std::vector<std::string> skippedPasses;
};

/// Returns whether the machine lacks something, such as a compiler or a
/// descriptor, so that nothing has been learned of the input.
bool isMachinesFault(const std::optional<ErrorReport> &error);

/// One input of a batch, diagnosed and replayed. What goes wrong with it is
/// part of it, so that it stops no other input.
struct TriagedInput {
  /// Only reads and diagnoses a file.
  static TriagedInput read(const std::string &path,
                           const CompilerChoice &choice, const Setup &setup);

  /// Replays it on each of `choices`, without the passes that they lack.
  void replay(ArrayRef<CompilerChoice> choices, const Setup &setup,
              CompilerCache &compilers, Observer &observer);

  /// Returns the first replay that fails, or null.
  const BatchReplay *failing() const;

  LoadedInput loaded;
  /// Why it could not be read.
  std::optional<ErrorReport> error;
  /// The setup under which it was replayed.
  Setup setup;
  std::vector<BatchReplay> replays;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H
