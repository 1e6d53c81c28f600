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
  /// The first call starts it.
  static const Sweeper &get();
  Sweeper(const Sweeper &) = delete;
  Sweeper &operator=(const Sweeper &) = delete;

  /// An entry for the environment of each child, which hands it on to its own.
  const std::string &mark() const { return entry; }
  /// The folder for all temporary files, which this creates.
  Expected<std::string> folder() const;

private:
  Sweeper();
  ~Sweeper();

  std::string entry, path;
  /// The sweeper waits for this to close.
  Descriptor lifeline;
  int pid = -1;
};

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_SWEEPER_H
