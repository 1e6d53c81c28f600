#ifndef TRI_REDUCE_ORACLES_RUN_EXAMINER_H
#define TRI_REDUCE_ORACLES_RUN_EXAMINER_H

#include "oracles/devices/Device.h"

#include <set>

namespace trireduce {

/// What running a reproducer showed.
struct RunResult {
  Failure failure;
  /// The failure is the compiler's, so nothing ran.
  bool failedToCompile = false;
  /// If a GPU ran for its faults: what the CPU made of the same run.
  Failure onCpu;
  /// Why the program before the passes is no reference. Nothing is compared
  /// then.
  std::string flaw;
  /// The reference's doubts that correct programs have too.
  std::set<std::string> undefined;
  /// The launch with every buffer sized, and with each cut to what was
  /// accessed.
  Launch launch, trimmed;
  /// Empty for a kernel.
  std::string mainType;
  int64_t steps = 0;
  double seconds = 0;
};

/// Runs reproducers, to find a wrong result or a fault. Any thread may call it.
class Examiner {
public:
  enum class Goal { Miscompile, Fault };

  /// With a `gpu`, what the passes leave runs there. A reference always runs on
  /// the CPU.
  Examiner(Goal goal, Compiler &compiler, Device &cpu, Device *gpu)
      : goal(goal), compiler(compiler), cpu(cpu), gpu(gpu) {}

  /// `ir` as a device takes it. IR that the compiler refuses is an error.
  Expected<Program> read(StringRef ir, const Limits &limits);

  /// If the IR has tags, `launch` is the original that they refer to.
  Expected<RunResult> examine(const Reproducer &reproducer,
                              const Launch &launch, const RunSettings &settings,
                              Isolation isolation = Isolation::Warm);

  /// The same for an input: with a seeded launch if none is given, and with a
  /// wrong result blamed on the first pass that makes it.
  Expected<RunResult> examineInput(const Reproducer &input,
                                   std::optional<Launch> launch, uint64_t seed,
                                   const Limits &limits);

private:
  /// A program with its launch, and its run on the CPU.
  struct Reference {
    Program program;
    std::vector<Parameter> parameters;
    Execution execution;
  };

  /// Nothing if the compiler fails, which then goes into `finding`.
  Expected<std::optional<Program>> compile(const Job &job, const Limits &limits,
                                           RunResult &finding);
  Expected<Reference> runOnCpu(Program program, const Launch &launch,
                               const RunSettings &settings, RunResult &finding);
  Error findFault(const Program &program, const Launch &launch,
                  const RunSettings &settings, RunResult &finding);
  Expected<Failure> compare(const Reference &reference, const Program &compiled,
                            Device &device, const Launch &launch,
                            RunSettings settings);
  Error blame(const Reproducer &input, const RunSettings &settings,
              RunResult &finding);

  const Goal goal;
  Compiler &compiler;
  Device &cpu;
  Device *const gpu;
};

/// The passes of a Triton pipeline before it leaves TTGIR, which is as far as
/// kernels can be run and compared.
Pipeline beforeLowering(const Pipeline &pipeline);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_EXAMINER_H
