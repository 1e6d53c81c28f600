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
  if (!interruptSeen.exchange(true))
    interruptedAt = Clock::now();
  // `timeout` sends its signal twice, to the process and to its group.
  else if (Clock::now() - interruptedAt.load() > std::chrono::milliseconds(250))
    _exit(static_cast<int>(ExitCode::Interrupted));
}

} // namespace

void catchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = onInterrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // Unless it runs under nohup.
  if (struct sigaction hangUp = {};
      sigaction(SIGHUP, nullptr, &hangUp) == 0 && hangUp.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
  // A write past a limit on file size then fails like one to a full disk.
  action.sa_handler = [](int /*signal*/) {};
  sigaction(SIGXFSZ, &action, nullptr);
}

bool wasInterrupted() { return interruptSeen; }

bool isInterruptOverdue() {
  return Clock::now() - interruptedAt.load() >
         std::chrono::duration<double>(graceSeconds);
}

} // namespace trireduce
