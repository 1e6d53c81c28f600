#ifndef TRI_REDUCE_TOOLS_PROGRESS_H
#define TRI_REDUCE_TOOLS_PROGRESS_H

#include "reducer/ir/Reduction.h"

namespace trireduce {

/// Shows a reduction's status on stderr: one live line in a terminal, and
/// elsewhere a plain line now and then.
class Progress {
public:
  Progress();
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  /// Clears the live line.
  ~Progress();

  void update(const Status &status);

private:
  const bool live;
  Stopwatch stopwatch;
  double shownAt = 0;
  size_t shownOps = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_PROGRESS_H
