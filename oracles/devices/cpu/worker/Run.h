/// What the runtimes of kernels and of `main` programs share, in the CPU
/// worker.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_RUN_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_RUN_H

#include "oracles/devices/cpu/compiler/HostKernel.h"
#include "oracles/devices/cpu/worker/Messages.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <csetjmp>

namespace llvm {
class Module;
} // namespace llvm

namespace trireduce::worker {

/// Functions that compiled code may call, by name.
using Symbols = llvm::StringMap<void *>;

/// One request, and the reply that is being made for it.
struct Exchange {
  Packet<CpuRequest> request;
  /// The lowered kernel. It is null for a program with a `main`.
  const compiler::HostKernel *kernel = nullptr;
  /// Sends a question to the program, and returns the line of its answer.
  std::function<std::string(const CpuQuestion &)> ask;
  Packet<CpuReply> reply;
};

/// One run of compiled code. The runtime's functions find it through `current`.
class Run {
public:
  /// Runs `body` once for each variation of the request. `collect` adds
  /// the buffers of a run to the reply, and this adds what the run printed.
  static void each(Exchange &exchange, llvm::function_ref<void()> prepare,
                   llvm::function_ref<void()> body,
                   llvm::function_ref<void()> collect);

  explicit Run(Exchange &exchange) : exchange(exchange) {}

  /// Ends the run. The frames that it leaves must own nothing.
  [[noreturn]] void stop();
  /// Notes a fault, unless there has been one. The caller then calls `stop`.
  void fault(RunEvent event);
  /// Notes the first instance of each kind of undefined behaviour that the run
  /// can outlive.
  void noteUndefined(StringRef kind, llvm::function_ref<RunEvent()> describe);
  void print(StringRef text);
  /// Counts a step of a loop, and ends a run that has taken too many.
  static void tick();

  static Run *current;

  /// Returns whether it takes a compiler's liberties.
  bool isVaried() const {
    return variation == Variation::RoundUp || variation == Variation::RoundDown;
  }
  /// Returns the direction of rounding: 1 for upward, -1 for downward, else 0.
  int rounding() const {
    return (variation == Variation::RoundUp) -
           (variation == Variation::RoundDown);
  }

  /// The first run of a request is the one that is reported on.
  bool isFirst = true;
  Variation variation = Variation::None;

private:
  bool start(llvm::function_ref<void()> body);

  Exchange &exchange;
  std::jmp_buf escape = {};
  int64_t steps = 0;
  /// The kinds of undefined behaviour that have been noted.
  llvm::StringMap<RunEvent> undefined;
  std::string printed;
};

/// These two are in KernelRuntime.cpp.
Symbols kernelSymbols();
/// `entry` is called before each program instance with the share of them that
/// have begun, and returns the code to run.
void runKernel(llvm::function_ref<void *(double)> entry, Exchange &exchange);

/// These two are in ProgramRuntime.cpp. `setUp` tells the runtime of the
/// program's globals.
Symbols programSymbols();
void runProgram(void *setUp, void *entry, Exchange &exchange);

/// Makes every access, division and loop of a program checked, and adds the
/// functions `triSetUp` and `triMain`. Returns what the program needs and
/// cannot have, if anything. It is in Instrument.cpp.
std::string instrument(llvm::Module &module, const Symbols &available);

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_RUN_H
