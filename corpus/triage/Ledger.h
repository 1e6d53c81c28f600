#ifndef TRI_REDUCE_CORPUS_TRIAGE_LEDGER_H
#define TRI_REDUCE_CORPUS_TRIAGE_LEDGER_H

#include "corpus/store/Store.h"
#include "corpus/triage/BatchSettings.h"
#include "corpus/triage/TriagedInput.h"

namespace trireduce {

/// Names an input and the way in which it is examined, but not the compiler.
struct InputKey {
  /// Returns the key of a file, or of its `member`. It changes once the file is
  /// written again. For a pipe, it is new each time.
  static InputKey ofFile(const std::string &path, const BatchSettings &settings,
                         StringRef member = "");

  std::string hash;
  /// The key under which earlier releases recorded its one sighting, if any.
  std::string former;
  /// Whether a later run can meet the input again.
  bool isLasting = false;
};

/// Knows which inputs a store is done with, on the compilers of this run.
class Ledger {
public:
  /// The arguments have to outlive it.
  Ledger(const Store &store, const BatchSettings &settings,
         CompilerCache &compilers)
      : store(store), settings(settings), compilers(compilers) {}

  /// If nothing is left to do for the input, returns its first sighting, which
  /// is of `noBucket` if it has no failure. Any thread may call it.
  Expected<std::optional<Event>> findDone(const InputKey &key) const;
  /// If the input has shown failures on any compiler, returns the keys of their
  /// sightings.
  Expected<std::vector<std::string>>
  findKnownFailures(const InputKey &key) const;
  /// Records that `input` is done, and has the sightings with these keys.
  Error markDone(const InputKey &key, const TriagedInput &input,
                 std::vector<std::string> sightings, bool wasCutShort) const;

private:
  bool isCurrent(const Examined &examined) const;

  const Store &store;
  const BatchSettings &settings;
  CompilerCache &compilers;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_LEDGER_H
