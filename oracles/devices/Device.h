#ifndef TRI_REDUCE_ORACLES_DEVICES_DEVICE_H
#define TRI_REDUCE_ORACLES_DEVICES_DEVICE_H

#include "oracles/devices/LentMemory.h"
#include "oracles/devices/Parameters.h"
#include "oracles/devices/RunEvent.h"
#include "oracles/devices/ThreadEvent.h"
#include "oracles/failure/Failure.h"
#include "pipeline/Compiler.h"

#include <map>

namespace trireduce {

/// Verified IR that can be run: a Triton kernel, or upstream MLIR with a
/// `main`.
struct Program {
  /// Reads generic form.
  static Expected<Program> parse(std::string text, CompileSettings settings);
  bool isKernel() const;

  std::string text;
  ir::Module module;
  /// A device that has Triton compile the program does so under these.
  CompileSettings settings;
};

/// How the CPU runs a launch whose storages a program lends. The results stay
/// in that memory, and a load out of bounds ends the run only once it is used.
struct LentRun {
  LentMemory &memory;
  int64_t plane = 1;
  Variation variation = Variation::None;
  bool findsRaces = true;
  /// What messages call each argument.
  ArrayRef<std::string> names;
};

struct RunSettings {
  Limits limits;
  /// The loop iterations after which a run on the CPU counts as endless. Unlike
  /// a time, that is the same on every machine.
  std::optional<int64_t> maxSteps;
  /// Other runs are compared with this one, so it gets a varied run as well.
  bool isReference = false;
  const LentRun *lent = nullptr;
  /// The ids of the program instance whose probes are recorded, if any are.
  std::vector<int64_t> probedProgram;
};

/// What a program leaves behind.
struct Outputs {
  /// The bytes of each buffer of the launch, which are none for a scalar.
  std::vector<std::string> buffers;
  std::string printed;
  /// The bytes of its `ProbeRecord`s.
  std::string probes;
};

/// What only the emulator of lowered code observes.
struct Emulation {
  int64_t warpSize = 0;
  /// The first conversion whose result is not the one that the IR defines, and
  /// the last write of the byte that was watched.
  std::optional<ThreadEvent> wrongConversion, writer;
  /// Lanes of one store disagreed, in a kernel where they may rightly do so. It
  /// is a failure only if the result depends on which of them wins.
  Failure disagreement;
  /// The store to shared memory whose lanes disagree, if that is what the run's
  /// failure reports, or else `disagreement`.
  std::optional<ThreadEvent> disagreeingStore;
  /// Lanes of one store or atomic have met at an address in global memory, so
  /// the result may depend on their order.
  bool lanesCollide = false;
  /// Says what was not checked as it was asked for.
  std::string shortfall;
  /// The steps that it took, each for all the threads of a block that are at
  /// it.
  int64_t steps = 0;
  /// The emulation's own time includes that of parsing the LLVM IR.
  double secondsToCompile = 0, seconds = 0, secondsToParse = 0;
};

struct Execution {
  /// A fault or a hang. For lowered code, it may also be a race or a failure to
  /// compile.
  Failure failure;
  /// Each kind of undefined behaviour that did not stop the run, with its first
  /// instance.
  std::map<std::string, std::string> undefined;
  Outputs results;
  /// The outputs of a second run that takes every liberty a compiler has:
  /// another rounding, tf32, and the reverse order of reductions and of program
  /// instances.
  Outputs varied;
  /// For each buffer, the end of the last byte that was accessed.
  std::vector<int64_t> reached;
  int64_t steps = 0;
  double seconds = 0;
  /// Only the CPU sets these. The first two give the parts of `failure`, and of
  /// each entry of `undefined`.
  std::optional<RunEvent> fault;
  std::map<std::string, RunEvent> events;
  KernelActivity activity;
  bool ranToEnd = false;
  std::optional<Emulation> emulation;
};

/// Returns where the CPU and the emulator put a buffer that has no address of
/// its own. These are far apart, and far below the addresses of a real program.
constexpr uint64_t addressOfBuffer(size_t index) { return (index + 1) << 36; }

/// Returns the limits for compiling a kernel whose run has `limits`. Compiling
/// takes far longer than a small kernel runs.
inline Limits limitsForCompiling(Limits limits) {
  limits.seconds = std::max(limits.seconds, 60.0);
  return limits;
}

/// Returns whether correct programs have this kind of undefined behaviour too.
bool isBenignUndefinedBehavior(StringRef kind);

/// Runs programs in another process. Any thread may call it.
class Device {
public:
  virtual ~Device() = default;

  /// A program or a launch that this device cannot take is a `Rejection`. Only
  /// the CPU can size a seeded buffer.
  virtual Expected<Execution> run(const Program &program, const Launch &launch,
                                  const RunSettings &settings) = 0;
};

/// Returns `launch` with an array for each seeded buffer, as long as
/// `execution` needed. With `trim`, the other arrays are cut to that as well.
Launch sized(Launch launch, ArrayRef<Parameter> parameters,
             const Execution &execution, bool trim = false);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_DEVICE_H
