#ifndef TRI_REDUCE_CORPUS_FUZZ_KERNELJUDGE_H
#define TRI_REDUCE_CORPUS_FUZZ_KERNELJUDGE_H

#include "corpus/generate/GeneratedKernel.h"
#include "oracles/run/Devices.h"
#include "oracles/run/Examiner.h"

namespace trireduce {

/// How far a generated kernel is taken. Each costs more than the one before.
enum class Depth {
  FrontEnd,
  /// The passes up to TTGIR.
  Layouts,
  /// The passes down to the LLVM dialect.
  Lowering,
  Binary,
  /// It is lowered, and run against its reference.
  Results,
};

/// What became of a generated kernel.
struct Judgement {
  /// Returns whether the front end has turned it down in an orderly way.
  bool isInvalid() const;
  /// Returns whether the failure is a bug only if the kernel is valid, as a
  /// wrong result or a pass's own error is. An edit of its source could deserve
  /// it.
  bool needsValidKernel() const;
  /// Returns a hash that is equal for kernels that fail alike.
  std::string signature() const;

  Failure failure;
  StatementsByPass coverage;
  /// If it was run, these say where, and as which IR.
  std::optional<DeviceKind> device;
  Reproducer reproducer;
  Difference difference;
  /// Why it was not run, or not on the device that was asked for.
  std::string shortfall;
};

/// Compiles generated kernels, and runs them. Any thread may call it.
class KernelJudge {
public:
  struct Trial {
    Depth depth;
    Limits limits;
    Isolation isolation = Isolation::Warm;
    const Breakpoints *breakpoints = nullptr;
    WorkerSession *session = nullptr;
    /// If it is set, the kernel runs there, and only to see whether it is still
    /// wrong. No pass is blamed then.
    std::optional<DeviceKind> knownDevice;
  };

  /// Without a `device`, it takes no kernel to `Depth::Results`. A kernel that
  /// the emulator refuses runs on the CPU.
  static Expected<KernelJudge>
  open(Compiler &triton, std::optional<DeviceKind> device, Observer &observer);

  /// `testCase` is what `testCaseOf` returns for the same depth.
  Expected<Judgement> judge(const TestCase &testCase, const Trial &trial) const;
  static TestCase testCaseOf(const GeneratedKernel &kernel, Depth depth);

private:
  explicit KernelJudge(Compiler &triton) : triton(&triton) {}

  Expected<Outcome> compile(const TestCase &testCase, const Trial &trial) const;
  Error compare(const TestCase &input, const Trial &trial,
                Judgement &judgement) const;
  Error run(const TestCase &input, DeviceKind kind, bool blames,
            const Limits &limits, Judgement &judgement) const;

  Compiler *triton;
  DeviceKind device = DeviceKind::Cpu;
  Devices devices;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_FUZZ_KERNELJUDGE_H
