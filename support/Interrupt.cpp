#include "support/Interrupt.h"

#include "support/Error.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <unistd.h>

namespace trireduce {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> interruptSeen = false;
std::atomic<Clock::time_point> interruptedAt = Clock::time_point::max();

void onInterrupt(int /*signal*/) {
  if (interruptSeen.exchange(true))
    _exit(static_cast<int>(ExitCode::Interrupted));
  interruptedAt = Clock::now();
}

} // namespace

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = onInterrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool wasInterrupted() { return interruptSeen; }

bool isInterruptOverdue() {
  return Clock::now() - interruptedAt.load() >
         std::chrono::duration<double>(graceSeconds);
}

} // namespace trireduce
