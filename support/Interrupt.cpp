#include "support/Interrupt.h"

#include "support/Error.h"

#include <atomic>
#include <csignal>
#include <unistd.h>

namespace trireduce {
namespace {

std::atomic<bool> interruptSeen = false;

void onInterrupt(int /*signal*/) {
  if (interruptSeen.exchange(true))
    _exit(static_cast<int>(ExitCode::Interrupted));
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

} // namespace trireduce
