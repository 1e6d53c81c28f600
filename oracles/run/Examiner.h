#ifndef TRI_REDUCE_ORACLES_RUN_EXAMINER_H
#define TRI_REDUCE_ORACLES_RUN_EXAMINER_H

#include "oracles/devices/Device.h"
#include "pipeline/TestCase.h"

#include <set>

namespace trireduce {

/// What running a test case showed.
struct RunResult {
  Failure failure;
  /// The failure is the compiler's, so nothing ran.
  bool failedToCompile = false;
  /// If a GPU ran for its faults, this is what the CPU made of the same run.
  Failure onCpu;
  /// Says why the program before the passes is not well defined, if it is not.
  /// Nothing is compared then.
  std::string referenceProblem;
  /// The kinds of undefined behaviour in the reference that correct programs
  /// have too.
  std::set<std::string> benignUndefined;
  /// The launch with every buffer sized, and with each cut to what was
  /// accessed.
  Launch launch, trimmed;
  /// The type of the program's `main`. It is empty for a kernel.
  std::string mainType;
  int64_t steps = 0;
  double seconds = 0;
};

/// Runs test cases, to find a wrong result or a fault. One that cannot be read,
/// lowered or launched is a `Rejection`. Any thread may call it.
class Examiner {
public:
  enum class Goal { Miscompile, Fault };

  /// With a `gpu`, what the passes leave runs there. A reference always runs on
  /// the CPU.
  Examiner(Goal goal, Compiler &compiler, Device &cpu, Device *gpu)
      : goal(goal), compiler(compiler), cpu(cpu), gpu(gpu) {}

  /// Runs the user's input. A kernel with no launch gets a seeded one, and a
  /// wrong result is blamed on the first pass that makes it.
  Expected<RunResult> examineInput(const TestCase &input, uint64_t seed,
                                   const Limits &limits);

  /// Runs a candidate of a search. If its passes change nothing, it is not run.
  Expected<RunResult> examineCandidate(const TestCase &candidate,
                                       const RunSettings &settings,
                                       Isolation isolation);

private:
  /// A program, and its run on the CPU.
  struct Reference {
    Program program;
    std::vector<Parameter> parameters;
    Execution execution;
  };
  enum class IfUnchanged { Run, Skip };

  Expected<RunResult> examine(const TestCase &testCase,
                              const RunSettings &settings, Isolation isolation,
                              IfUnchanged ifUnchanged);
  Expected<Reference> runOnCpu(Program program, const RunSettings &settings,
                               RunResult &result);
  Error findFault(const Program &program, const RunSettings &settings,
                  RunResult &result);
  Error findWrongResult(Program before, const Program &after,
                        const RunSettings &settings, RunResult &result);
  Error blame(const Reproducer &input, Program before, const Limits &limits,
              RunResult &result);
  static Expected<Failure> compare(const Reference &reference,
                                   const Program &compiled, Device &device,
                                   const Launch &launch, RunSettings settings);

  const Goal goal;
  Compiler &compiler;
  Device &cpu;
  Device *const gpu;
};

/// Returns the IR of `input`, before its passes and with its locations, as a
/// device takes it. IR that the compiler refuses is a `Rejection`.
Expected<Program> readProgram(Compiler &compiler, const Reproducer &input,
                              const Limits &limits);

/// Returns the passes of a Triton pipeline before it leaves TTGIR, which is as
/// far as kernels can be run and compared.
Pipeline beforeLowering(const Pipeline &pipeline);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_EXAMINER_H
