#ifndef TRI_REDUCE_CORPUS_TRIAGE_BATCHSETTINGS_H
#define TRI_REDUCE_CORPUS_TRIAGE_BATCHSETTINGS_H

#include "reducer/driver/Setup.h"

namespace trireduce {

/// Part `index` of `count`, from 1.
struct Shard {
  bool has(uint64_t hash) const { return hash % count + 1 == index; }

  uint64_t index = 1, count = 1;
};

/// How each input of a batch is replayed and reduced.
struct BatchSettings {
  /// Returns a text that differs for settings under which an input may end up
  /// in another way. Stores hold hashes of it, so it must never change.
  std::string fingerprint() const;
  /// Returns the same without the flags that name a compiler, which a store
  /// knows by its build.
  std::string conditions() const;
  /// Returns the compiler's name in the table by version.
  std::string versionOf(const Compiler::Info &compiler) const;

  /// Triton IR is replayed on each of these. They differ only in `python`.
  std::vector<CompilerChoice> compilers = {{}};
  Setup setup;
  /// Tells this build from others of its version.
  std::string label;
  bool replays = true, reduces = true;
  /// The limit for one reduction.
  double reduceSeconds = 60;
  unsigned jobs = 1;
  Shard shard;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_BATCHSETTINGS_H
