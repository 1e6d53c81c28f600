#ifndef TRI_REDUCE_ORACLES_DEVICES_DEVICE_H
#define TRI_REDUCE_ORACLES_DEVICES_DEVICE_H

#include "oracles/devices/Launch.h"
#include "oracles/failure/Failure.h"
#include "pipeline/Compiler.h"

#include <map>
#include <memory>

namespace trireduce {

/// Verified IR that can be run: a Triton kernel, or upstream MLIR with a
/// `main`.
struct Program {
  /// From generic form.
  static Expected<Program> parse(std::string text);
  bool isKernel() const {
    return static_cast<bool>(compiler::kernelOf(module));
  }

  std::string text;
  ir::Module module;
};

struct RunSettings {
  Limits limits;
  /// Loop iterations after which a run on the CPU counts as endless. Unlike a
  /// time, that is the same on every machine.
  int64_t maxSteps = INT64_MAX;
  /// It is what others are compared with, so it gets a varied run as well.
  bool isReference = false;
};

/// What a program leaves behind.
struct Results {
  /// For each argument. Empty for a scalar.
  std::vector<std::string> buffers;
  std::string printed;
};

struct Execution {
  /// A fault or a hang. On a GPU, also a failure to compile.
  Failure failure;
  /// Each kind of undefined behaviour that did not stop the run, with its first
  /// instance.
  std::map<std::string, std::string> undefined;
  Results results;
  /// Of a second run that takes every liberty a compiler has: another rounding,
  /// tf32, and the reverse order of reductions and of program instances.
  Results varied;
  /// For each argument, the end of the last byte that was accessed.
  std::vector<int64_t> reached;
  int64_t steps = 0;
  double seconds = 0;
};

/// Whether correct programs have this kind of doubt too.
bool isBenignUndefinedBehavior(StringRef kind);

/// Runs programs in another process. Any thread may call it.
class Device {
public:
  virtual ~Device() = default;

  /// Fails if the program cannot be run here at all. Only the CPU can size a
  /// seeded buffer.
  virtual Expected<Execution> run(const Program &program, const Launch &launch,
                                  const RunSettings &settings) = 0;
};

Expected<std::unique_ptr<Device>> openCpu();

struct GpuInfo {
  /// "NVIDIA H100", and "cuda:90".
  std::string name, target;
};

/// `kind` is "cuda" or "hip". Says what is missing if there is no such GPU.
Expected<GpuInfo> findGpu(StringRef kind);

/// `triton` compiles for it, with the options of `target`.
std::unique_ptr<Device> openGpu(Compiler &triton, const Target &target);

/// `launch` with an array for each seeded buffer, as long as `execution`
/// needed. With `trim`, the other arrays are cut to that as well.
Launch sized(Launch launch, ArrayRef<Parameter> parameters,
             const Execution &execution, bool trim = false);

/// A seeded launch on which the kernel runs clean, if one of a few does.
Expected<Launch> generateLaunch(Device &cpu, const Program &program,
                                uint64_t seed, const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_DEVICE_H
