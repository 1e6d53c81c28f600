#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_SCHEDULER_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_SCHEDULER_H

#include <functional>
#include <memory>
#include <vector>

namespace trireduce::worker {

struct Instance;

/// Runs the program instances of a launch on one thread, each to its end. Only
/// when one has to wait, for a lock, a flag or a barrier, do others run or
/// start in the meantime. The order is therefore the same in every run.
class Scheduler {
public:
  /// Each *runner* calls `runInstances`, which runs instances until none is
  /// left. `hasMore` says whether another runner may start. `onDeadlock` must
  /// not return.
  Scheduler(std::function<void()> runInstances, std::function<bool()> hasMore,
            std::function<void()> onDeadlock);
  ~Scheduler();

  /// Returns once every instance has ended.
  void run();
  /// Starts a task within the current instance, which `join` waits for.
  void fork(std::function<void()> body);
  void join();
  /// Lets the other tasks run. The caller then looks again at what it awaits.
  void wait();
  /// Notes that something has happened which a task may be waiting for.
  void wake() { hasProgress = true; }

  /// The instance of the task that is running.
  Instance *instance = nullptr;

private:
  struct Task;

  void add(std::function<void()> body, Task *parent);
  void endRound();
  static void enter();

  const std::function<void()> runInstances;
  const std::function<bool()> hasMore;
  const std::function<void()> onDeadlock;
  std::vector<std::unique_ptr<Task>> tasks;
  size_t current = 0, idleWaits = 0;
  bool hasProgress = false;
};

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_SCHEDULER_H
