/// Records the signal and the stack trace of a crash on the error stream.
///
/// Triton traps signals itself, so from outside an assertion, a segfault and a
/// plain failure look alike. It reinstalls its handlers for every run, so the
/// only way to run before them is to be preloaded and to interpose `sigaction`.

#include "pipeline/worker/Breakpoints.h"
#include "pipeline/worker/OpOrigins.h"
#include "pipeline/worker/Protocol.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <ucontext.h>
#include <unistd.h>
#include <utility>

using trireduce::protocol::recordMark;
using trireduce::runtime::Hit;
using trireduce::runtime::OpOrigin;

namespace {

constexpr std::array fatalSignals = {SIGABRT, SIGBUS,  SIGFPE,
                                     SIGILL,  SIGSEGV, SIGTRAP};
constexpr int maxFrames = 96;
constexpr uintptr_t nearby = 64 << 10;

/// The handlers that the compiler asked for, which are saved here but never
/// installed.
std::array<struct sigaction, NSIG> requestedActions;
volatile sig_atomic_t recoveryAllowed = 0, crashed = 0;
std::array<char, 4096> programPath;
alignas(64) std::array<char, 256 << 10> signalStack;

int realSigaction(int signal, const struct sigaction *action,
                  struct sigaction *old) {
  using Function = decltype(&realSigaction);
  static auto real = reinterpret_cast<Function>(dlsym(RTLD_NEXT, "sigaction"));
  return real(signal, action, old);
}

template <typename... Arguments>
void record(const char *format, Arguments... arguments) {
  std::array<char, 4200> line;
  int size =
      snprintf(line.data(), line.size(), format, recordMark, arguments...);
  [[maybe_unused]] ssize_t written =
      write(STDERR_FILENO, line.data(), std::min<size_t>(size, line.size()));
}

struct Place {
  uintptr_t address;
  const char *library = nullptr;
};

/// Returns the library that contains `address`, and the offset within it.
/// Unlike dladdr, this does not search for a symbol.
Place locate(uintptr_t address) {
  Place place = {address};
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *data) {
        auto &place = *static_cast<Place *>(data);
        uintptr_t offset = place.address - library->dlpi_addr;
        for (int i = 0; i < library->dlpi_phnum; ++i) {
          const auto &segment = library->dlpi_phdr[i];
          if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
              offset - segment.p_vaddr < segment.p_memsz) {
            place = {offset, *library->dlpi_name ? library->dlpi_name
                                                 : programPath.data()};
            return 1;
          }
        }
        return 0;
      },
      &place);
  return place;
}

uintptr_t stackPointer(const ucontext_t &context) {
#if defined(__x86_64__)
  return context.uc_mcontext.gregs[REG_RSP];
#else
  return context.uc_mcontext.sp;
#endif
}

/// After a call through a wild pointer, rewinds `context` to the caller,
/// because the unwinder would otherwise crash as well.
void rewindWildCall([[maybe_unused]] ucontext_t &context) {
#if defined(__x86_64__)
  auto &registers = context.uc_mcontext.gregs;
  if (locate(registers[REG_RIP]).library)
    return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  registers[REG_RIP] = *reinterpret_cast<greg_t *>(registers[REG_RSP]) - 1;
  registers[REG_RSP] += sizeof(greg_t);
#endif
}

/// Records a stack whose first `own` frames are those of the signal's handling.
void recordFrames(void *const *frames, int count, int own) {
  for (int i = own; i < count; ++i) {
    // A return address may already belong to the next function.
    Place place = locate(reinterpret_cast<uintptr_t>(frames[i]) - (i > own));
    if (place.library)
      record("%cframe %lx %s\n", place.address, place.library);
  }
}

/// A function that the handler calls has its own frame, the handler's and the
/// kernel's trampoline above the compiler's.
constexpr int handlingFrames = 3;

[[gnu::noinline]] void recordStack() {
  std::array<void *, maxFrames> frames;
  recordFrames(frames.data(), backtrace(frames.data(), maxFrames),
               handlingFrames);
}

[[gnu::noinline]] void noteOrigin(uintptr_t op) {
  if (OpOrigin *origin = trireduce::runtime::addOrigin(op))
    origin->depth = backtrace(origin->frames.data(),
                              static_cast<int>(origin->frames.size()));
}

/// Only the first error says what went wrong.
void recordFirstOrigin(uintptr_t op) {
  static bool isRecorded = false;
  if (std::exchange(isRecorded, true))
    return;
  if (const OpOrigin *origin = trireduce::runtime::findOrigin(op)) {
    record("%corigin %u\n", origin->rewrite);
    recordFrames(origin->frames.data(), origin->depth, handlingFrames);
  }
}

[[noreturn]] void die(int signal) {
  struct sigaction byDefault = {};
  byDefault.sa_handler = SIG_DFL;
  realSigaction(signal, &byDefault, nullptr);
  raise(signal);
  _exit(128 + signal);
}

void onSignal(int signal, siginfo_t *info, void *data) {
  auto &context = *static_cast<ucontext_t *>(data);
  if (Hit hit = signal == SIGTRAP ? trireduce::runtime::takeBreakpoint(context)
                                  : Hit();
      hit.kind != Hit::Foreign) {
    int errorNumber = errno;
    if (hit.kind == Hit::Line)
      record("%cline %x\n", hit.offset);
    if (hit.kind == Hit::Diagnostic) {
      record("%cdiagnostic\n");
      recordStack();
    }
    if (hit.kind == Hit::Insertion)
      noteOrigin(hit.op);
    if (hit.kind == Hit::OpError)
      recordFirstOrigin(hit.op);
    errno = errorNumber;
    return;
  }
  if (crashed)
    die(signal);
  crashed = 1;

  bool isFault = signal == SIGSEGV || signal == SIGBUS;
  // The kernel gives no address for a pointer outside the address space.
  uintptr_t address = !isFault ? 0
                      : info->si_code == SI_KERNEL
                          ? UINTPTR_MAX
                          : reinterpret_cast<uintptr_t>(info->si_addr);
  bool overflow =
      isFault && address - (stackPointer(context) - nearby) < 2 * nearby;
  record("\n%csignal %d %lx %d\n", signal, address, static_cast<int>(overflow));
  rewindWildCall(context);
  recordStack();

  // An assertion or a null dereference leaves the heap intact, so the
  // compiler's own handler can safely recover.
  const struct sigaction &next = requestedActions[signal];
  if (recoveryAllowed && address < nearby && !(next.sa_flags & SA_SIGINFO) &&
      next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN)
    next.sa_handler(signal);
  die(signal);
}

[[gnu::constructor]] void install() {
  [[maybe_unused]] ssize_t size =
      readlink("/proc/self/exe", programPath.data(), programPath.size() - 1);
  // The first backtrace loads a library, which a handler must not do.
  void *frame = nullptr;
  backtrace(&frame, 1);

  stack_t stack = {};
  stack.ss_sp = signalStack.data();
  stack.ss_size = signalStack.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (int signal : fatalSignals)
    realSigaction(signal, &action, nullptr);
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int sigaction(int signal, const struct sigaction *action,
                         struct sigaction *old) noexcept {
  if (std::ranges::find(fatalSignals, signal) == fatalSignals.end())
    return realSigaction(signal, action, old);
  struct sigaction before = requestedActions[signal];
  if (action)
    requestedActions[signal] = *action;
  if (old)
    *old = before;
  return 0;
}

void triReduceAllowRecovery() { recoveryAllowed = 1; }

int triReduceEndRecovery() {
  int wasCrashed = crashed;
  recoveryAllowed = 0;
  crashed = 0;
  return wasCrashed;
}
