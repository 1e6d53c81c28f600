#include "oracles/devices/cpu/worker/Scheduler.h"

#include <ucontext.h>
#include <utility>

namespace trireduce::worker {
namespace {

/// A kernel's values are in its frame, so its stack holds little.
constexpr size_t stackBytes = 1 << 20;
/// A loop may poll for a while, and then give up.
constexpr size_t maxIdleWaits = 1 << 16;

/// `makecontext` cannot pass a pointer to the function that it starts.
Scheduler *switching = nullptr;

} // namespace

struct Scheduler::Task {
  std::function<void()> body;
  Task *parent = nullptr;
  Instance *instance = nullptr;
  size_t children = 0;
  bool isDone = false;
  std::unique_ptr<char[]> stack;
  ucontext_t context = {};
};

Scheduler::Scheduler(std::function<void()> runInstances,
                     std::function<bool()> hasMore,
                     std::function<void()> onDeadlock)
    : runInstances(std::move(runInstances)), hasMore(std::move(hasMore)),
      onDeadlock(std::move(onDeadlock)) {}

Scheduler::~Scheduler() = default;

void Scheduler::run() {
  // The first runner is the caller, so most kernels never switch stacks.
  tasks.push_back(std::make_unique<Task>());
  runInstances();
  while (tasks.size() > 1)
    wait();
}

void Scheduler::enter() {
  Scheduler &scheduler = *switching;
  Task &task = *scheduler.tasks[scheduler.current];
  task.body();
  task.isDone = true;
  if (task.parent)
    --task.parent->children;
  scheduler.wake();
  scheduler.wait();
}

void Scheduler::add(std::function<void()> body, Task *parent) {
  Task &task = *tasks.emplace_back(
      std::make_unique<Task>(Task{std::move(body), parent, instance}));
  task.stack = std::make_unique_for_overwrite<char[]>(stackBytes);
  getcontext(&task.context);
  task.context.uc_stack = {.ss_sp = task.stack.get(), .ss_size = stackBytes};
  makecontext(&task.context, enter, 0);
}

void Scheduler::fork(std::function<void()> body) {
  ++tasks[current]->children;
  add(std::move(body), tasks[current].get());
  wake();
}

void Scheduler::join() {
  for (const Task &task = *tasks[current]; task.children > 0;)
    wait();
}

void Scheduler::endRound() {
  if (std::exchange(hasProgress, false)) {
    idleWaits = 0;
  } else if (hasMore()) {
    // Doubling brings all instances to a grid-wide barrier in few rounds.
    for (size_t count = tasks.size(); count > 0; --count)
      add(runInstances, nullptr);
  } else {
    idleWaits += tasks.size();
    if (idleWaits > maxIdleWaits)
      onDeadlock();
  }
}

void Scheduler::wait() {
  Task &from = *tasks[current];
  from.instance = instance;
  do {
    if (++current < tasks.size())
      continue;
    // A task cannot free the stack that it is running on.
    std::erase_if(tasks, [&](const std::unique_ptr<Task> &task) {
      return task->isDone && task.get() != &from;
    });
    endRound();
    current = 0;
  } while (tasks[current]->isDone);
  instance = tasks[current]->instance;
  switching = this;
  if (tasks[current].get() != &from)
    swapcontext(&from.context, &tasks[current]->context);
}

} // namespace trireduce::worker
