#ifndef TRI_REDUCE_REDUCER_EXPLAIN_SUBJECT_H
#define TRI_REDUCE_REDUCER_EXPLAIN_SUBJECT_H

#include "oracles/Detector.h"
#include "oracles/launches/ResourceLimit.h"
#include "pipeline/Release.h"
#include "pipeline/input/Compilation.h"

namespace trireduce {

/// One way to hand the user's kernel to a compiler.
struct KernelForm {
  /// An earlier one says more of what a release would do with the program.
  enum class Kind {
    /// The Python source goes through all of the release's own stages.
    Source,
    /// The IR goes through the stages that it still needs.
    OwnStages,
    /// The IR has layouts, but has yet to go through the rest of the stage that
    /// chose them. That is where AMD's back end prints a reproducer.
    RestOfTtgirStage,
    /// The IR goes through the passes that it came with.
    AsGiven,
    Reduced,
  };

  /// Returns the form in which a release's own stages take the IR of `given`,
  /// if its passes look like a stage of Triton's. Its options are those of
  /// `given`, and those that its passes reveal.
  static std::optional<KernelForm> withOwnStages(const TestCase &given);

  /// Returns a phrase such as "the Python source".
  StringRef describe() const;

  Kind kind;
  /// For the source, its reproducer has only the settings.
  TestCase testCase;
};

/// The kernel whose failure is explained.
struct Subject {
  /// Returns whether `other`, which may come from another release, is the same
  /// bug as far as words can tell.
  bool showsAs(const Failure &other) const;
  /// Returns the version of its Triton, or "" if it fails on no Triton.
  std::string version() const { return releaseOf(compiler); }
  /// Returns whether `torch.compile` compiles the kernel, whoever wrote it.
  bool isUnderInductor() const;
  /// Returns the context in which `kind` of oracle runs a form of the kernel.
  DetectorContext contextFor(const OracleKind &kind, Compiler &on,
                             Observer &observer, std::string formName) const {
    return {on,     kind.stage, observer, std::move(formName),
            limits, device,     seed};
  }

  Failure failure;
  Compiler::Info compiler;
  std::string kernelName;
  /// Each shows the failure on that compiler. The first is the most faithful.
  std::vector<KernelForm> forms;
  /// Without a program, it has only the options that the passes reveal.
  Tuning tuning;
  /// These are as in `Compilation`.
  std::map<unsigned, ProgramLine> origins;
  std::optional<ResourceLimit> resource;
  /// The failure does not show in every run, so one run that passes says
  /// little.
  bool isFlaky = false;

  const OracleKind *oracle = nullptr;
  TrialLimits limits;
  DeviceKind device = DeviceKind::Cpu;
  uint64_t seed = 0;
};

/// Returns the compile options that the IR and the passes of `reproducer`
/// reveal.
Config optionsIn(const Reproducer &reproducer);

/// Returns the name of the public function of Triton IR, or "".
std::string kernelNameIn(StringRef ir);

/// Returns "NAME=VALUE" for each entry.
std::vector<std::string> spelled(const Config &config);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_SUBJECT_H
