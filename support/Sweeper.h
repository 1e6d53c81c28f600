#ifndef TRI_REDUCE_SUPPORT_SWEEPER_H
#define TRI_REDUCE_SUPPORT_SWEEPER_H

#include "support/MemoryFile.h"

namespace trireduce {

/// A process that outlives this one by a moment, however this one ends. It
/// then kills all that this one started, and removes its temporary files.
///
/// A process group would not do: nobody is left to kill it after `kill -9`, and
/// a daemon leaves it.
class Sweeper {
public:
  /// Returns the one sweeper, which the first successful call starts.
  static Expected<const Sweeper &> get();
  Sweeper(const Sweeper &) = delete;
  Sweeper &operator=(const Sweeper &) = delete;

  /// Returns an entry for the environment of each child, which hands it on to
  /// its own children. The sweeper kills the processes that have it.
  const std::string &mark() const { return entry; }
  /// Creates the folder for all temporary files, and returns its path.
  static Expected<std::string> folder();

private:
  Sweeper() = default;
  ~Sweeper();
  Error start();

  std::string entry, path;
  /// The sweeper waits for this pipe to close.
  Descriptor lifeline;
  int pid = -1;
};

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_SWEEPER_H
