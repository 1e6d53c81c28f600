#ifndef TRI_REDUCE_SUPPORT_WATCH_H
#define TRI_REDUCE_SUPPORT_WATCH_H

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>

namespace trireduce {

struct Streams;

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

/// What one run of a child may use.
struct Limits {
  /// Time spent waiting for a core is not counted, so that a busy machine does
  /// not turn a trial into a hang.
  double seconds = std::numeric_limits<double>::infinity();
  /// The resident memory of the child and its descendants, and its output.
  size_t megabytes = 4096;
  /// Polled while the child runs. True when its answer is no longer wanted.
  std::function<bool()> cancelled;
};

enum class Stop { Done, Time, Memory, Cancelled };

/// Waits until `fd` is readable or `done` holds, or until process `pid` passes
/// a limit. The caller ends the process. `fd` may be -1, and `done` null.
Stop watch(int pid, int fd, const std::function<bool()> &done,
           const Limits &limits, const Streams *streams);

/// The private resident memory of `pid`, in bytes.
size_t residentBytes(int pid);

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_WATCH_H
