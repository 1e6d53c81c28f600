#ifndef TRI_REDUCE_ORACLES_RUN_EXAMINER_H
#define TRI_REDUCE_ORACLES_RUN_EXAMINER_H

#include "oracles/devices/simt/Emulator.h"
#include "oracles/run/Compare.h"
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
  /// Says whether the CPU has the emulator's wrong result too, after Triton's
  /// stages: in its plain run, or only in its varied one.
  enum class Wrong { No, Always, WhenVaried } wrongBeforeLowering = Wrong::No;
  /// The elements of a wrong result, if a kernel's values differ.
  Difference difference;
  /// What seeded launches leave untried, or the emulator leaves unchecked.
  std::string shortfall;
  /// The kinds of undefined behaviour in the reference that correct programs
  /// have too.
  std::set<std::string> benignUndefined;
  /// The launch with every buffer sized, and with each cut to what was
  /// accessed.
  Launch launch, trimmed;
  /// If lowered code ran, these are the kernel's combiners that are not plain.
  std::set<size_t> combiners;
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

  /// With a `gpu` or an `emulator`, what the passes leave is lowered and runs
  /// there. A reference always runs on the CPU.
  Examiner(Goal goal, Compiler &compiler, Device &cpu, Device *gpu,
           Emulator *emulator = nullptr)
      : goal(goal), compiler(compiler), cpu(cpu), lowered(gpu ? gpu : emulator),
        emulator(emulator) {}

  /// Runs the user's input. A kernel with no launch gets several seeded ones,
  /// and a wrong result is blamed on the first pass that makes it.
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

  /// Tries `launches` in turn, until one shows a failure.
  Expected<RunResult> examine(const Reproducer &input,
                              ArrayRef<Launch> launches,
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
  /// Has `run` run `compiled` with the launch of `result`, and sets its
  /// failure.
  static Error
  compare(const Reference &reference, const Program &compiled,
          RunSettings settings, RunResult &result,
          llvm::function_ref<Expected<Execution>(const Launch &,
                                                 const RunSettings &)>
              run);
  static Error compareOn(Device &device, const Reference &reference,
                         const Program &compiled, const RunSettings &settings,
                         RunResult &result);
  /// Compares the CPU's varied run of `compiled`.
  Error compareVaried(const Reference &reference, const Program &compiled,
                      const RunSettings &settings, RunResult &result);

  /// These are in ExamineLowering.cpp. The first compares on the emulator, and
  /// says at which level a failure arises: in the passes, in the lowering of an
  /// op, or in LLVM's optimizer.
  Error compareLowered(const Reference &reference, const Program &compiled,
                       const RunSettings &settings, RunResult &result);
  Error emulate(const Reference &reference, const Program &compiled,
                const RunSettings &settings, const EmulationSettings &emulation,
                RunResult &result, Emulation &observed);
  /// Looks for the op behind the wrong elements of `result`, or behind the
  /// values of a `disagreeingStore`.
  Error blameLowering(const Reference &reference, const Program &compiled,
                      const RunSettings &settings,
                      const std::optional<ThreadEvent> &disagreeingStore,
                      RunResult &result);
  /// Does the first of those, once the CPU has found `layouts` right. That is
  /// `compiled` as the lowering gets it.
  Error blameDifference(const Reference &reference, const Program &compiled,
                        const Program &layouts, const RunSettings &settings,
                        RunResult &result);
  /// Returns the first op of the block `id` that has a wrong element.
  Expected<std::optional<ThreadEvent>> probe(const Reference &reference,
                                             const Program &layouts,
                                             const Launch &launch,
                                             const RunSettings &settings,
                                             std::vector<int64_t> id);

  const Goal goal;
  Compiler &compiler;
  Device &cpu;
  /// The GPU or the emulator, if there is one.
  Device *const lowered;
  Emulator *const emulator;
};

/// Returns the IR of `input`, before its passes and with its locations, as a
/// device takes it. IR that the compiler refuses is a `Rejection`.
Expected<Program> readProgram(Compiler &compiler, const Reproducer &input,
                              const Limits &limits);

/// Returns the IR that the passes of `input` leave, or a `Rejection` if they
/// fail.
Expected<Program> compileProgram(Compiler &compiler, const Reproducer &input,
                                 const Limits &limits);

/// Returns the first pass of `input` after which the IR `isWrong`, or "".
///
/// Some passes leave IR that only the next one completes, and for which
/// `isWrong` is a `Rejection`. A change is then blamed on the one that
/// completes it.
Expected<std::string>
findCulprit(Compiler &compiler, const Reproducer &input, const Limits &limits,
            llvm::function_ref<Expected<bool>(const Program &)> isWrong);

/// Returns the wrong result of IR whose run ends in `failure`, though its
/// reference runs clean.
Failure asWrongResult(const Failure &failure);

/// Returns the passes of a Triton pipeline before it leaves TTGIR, which is as
/// far as kernels can be run and compared.
Pipeline beforeLowering(const Pipeline &pipeline);

/// Returns `input` with the passes that Triton's own stages add before the
/// lowering.
Expected<Reproducer> withPassesBeforeLowering(Compiler &triton,
                                              const Reproducer &input);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_EXAMINER_H
