#ifndef TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H
#define TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H

#include "corpus/store/Event.h"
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
  /// The index of the input's reproducer that was replayed, if one was.
  std::optional<size_t> reproducer;
};

/// Returns those of `choices` that an input goes to. A folder may hold upstream
/// IR beside Triton's.
std::vector<CompilerChoice> choicesFor(bool needsTriton,
                                       ArrayRef<CompilerChoice> choices);

/// Returns whether the machine lacks something, such as a compiler or a
/// descriptor, so that nothing has been learned of the input.
bool isMachinesFault(const std::optional<ErrorReport> &error);

/// One input of a batch, diagnosed and replayed. What goes wrong with it is
/// part of it, so that it stops no other input.
struct TriagedInput {
  /// Only reads and diagnoses a file.
  static TriagedInput read(const std::string &path,
                           const CompilerChoice &choice, const Setup &setup);

  static TriagedInput read(const Document &document,
                           const CompilerChoice &choice, const Setup &setup);

  /// Replays it on each of `choices`, without the passes that they lack. Of
  /// several reproducers, it takes the first that fails.
  void replay(ArrayRef<CompilerChoice> choices, const Setup &setup,
              CompilerCache &compilers, Observer &observer);

  /// Does that, and also replays each of several reproducers by itself.
  void replayEach(ArrayRef<CompilerChoice> choices, const Setup &setup,
                  CompilerCache &compilers, Observer &observer);

  /// Returns the input with only one of its reproducers, and only what its log
  /// says of `failure`.
  LoadedInput partFor(size_t reproducer, const Failure &failure = {}) const;
  ArrayRef<BatchReplay> allReplays() const {
    return replaysOfEach.empty() ? replays : replaysOfEach;
  }
  /// Returns whether `source`, which is one of its own, may be a failure that
  /// only a replay would show, and is not just IR that something printed.
  bool isMeantToFail(const ExtractedReproducer &source) const {
    return source.tellsOfFailure ||
           (source.logLines.empty() &&
            (setup.pipeline || !setup.settings.target.empty()));
  }
  /// Returns the first replay that fails, or null.
  const BatchReplay *failing() const;

  LoadedInput loaded;
  /// Why it could not be read.
  std::optional<ErrorReport> error;
  /// The setup under which it was replayed.
  Setup setup;
  /// There is one for each compiler.
  std::vector<BatchReplay> replays;
  /// There is one for each reproducer and compiler, or else none at all.
  std::vector<BatchReplay> replaysOfEach;
  /// What the caller knows better than the input does.
  Whereabouts known;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_TRIAGEDINPUT_H
