#ifndef TRI_REDUCE_PIPELINE_COMPILER_H
#define TRI_REDUCE_PIPELINE_COMPILER_H

#include "pipeline/Kernel.h"
#include "pipeline/Outcome.h"
#include "pipeline/Reproducer.h"
#include "support/Watch.h"

namespace trireduce {

/// Names a compiler. With nothing set, the input decides between a Triton that
/// is found on this machine and the built-in MLIR.
struct CompilerChoice {
  /// Returns the flags of `mlir-opt` that load its plugins and allow
  /// unregistered dialects.
  std::vector<std::string> optFlags() const;

  /// An interpreter that has Triton.
  std::string python;
  /// A tool with the command line of `mlir-opt`, and more arguments for it.
  std::string opt;
  std::vector<std::string> optArguments;
  /// A program made with `TriReduceMain`, in place of the built-in MLIR.
  std::string worker;
  std::vector<std::string> dialectPlugins, passPlugins;
  bool allowUnregistered = false;
};

constexpr StringRef unregisteredFlag = "--allow-unregistered-dialect";

/// The steps of a compilation, after any of which a job can stop.
enum class CompileStage {
  /// The IR is parsed and verified.
  Verifier,
  Passes,
  /// Triton's own stages go on from the passes to a binary for the target.
  Codegen,
};

/// How to print what a job leaves.
enum class Form {
  None,
  Generic,
  Custom,
  /// A `Packet` with the kernel's metadata and its binary. The job has to stop
  /// after `Codegen`, and whatever stages its IR still needs are run.
  Binary,
  /// The same with its LLVM IR in place of the binary: as LLVM's optimizer gets
  /// it, with no library linked in, or as the optimizer leaves it.
  LlvmIr,
  OptimizedLlvmIr,
};

/// How much a run may share with the runs before it.
enum class Isolation {
  /// A worker that has run other jobs, which is the cheapest.
  Warm,
  /// A worker that has run nothing else, always at the same addresses.
  Forked,
  /// A newly started process, as a user would have.
  Fresh,
};

struct WorkerSession;

/// Breakpoints to set in a worker. `BreakpointPlan` makes them.
struct Breakpoints {
  /// They are set while this pass runs. If it is empty, they are set once, and
  /// each stays until it is hit, in whichever job of the worker's session.
  std::string pass;
  /// A file that the worker can open, and a hash of what it holds.
  std::string path;
  uint64_t id = 0;
};

/// What a job does with the rewrites of its passes. A rewrite is one attempt of
/// a pattern on an op, whether or not it matches. They are numbered from 1.
struct RewriteWatch {
  void mapJson(auto &map) {
    map.required("pass", pass);
    map.required("limit", limit);
    map.required("skipped", skippedPattern);
    map.required("shown", shown);
    map.required("origins", tracesOrigins);
  }

  /// Only the rewrites of this pass count. If it is empty, all do.
  std::string pass;
  /// The rewrites after this one are skipped, as are those of `skippedPattern`.
  std::optional<uint64_t> limit;
  std::string skippedPattern;
  /// Unless this is 0, the job prints the pattern of that rewrite, its op, and
  /// the IR before and after it, with a `protocol::recordMark` after each. It
  /// then ends at once.
  uint64_t shown = 0;
  /// Asks for `Outcome::originFrames`, which needs an `Info::library`.
  bool tracesOrigins = false;
};

/// One run of a compiler. It carries its own settings, so one compiler serves
/// jobs for any target and environment.
struct Job {
  /// Returns a job that verifies the IR and prints it as a result is written.
  static Job toCustomForm(const Reproducer &input) {
    return {.input = input,
            .stopAfter = CompileStage::Verifier,
            .print = Form::Custom,
            .printLocations = hasLocations(input.ir)};
  }

  /// Returns the passes that it runs.
  const Pipeline &pipeline() const;

  const Reproducer &input;
  CompileStage stopAfter = CompileStage::Passes;
  Form print = Form::None;
  bool printLocations = false;
  Isolation isolation = Isolation::Warm;
  /// Runs the whole pipeline in one pass manager, even on a back end that then
  /// cannot tell which pass failed.
  bool together = false;
  /// With `CompileStage::Codegen`, leaves the pipeline aside, and does with the
  /// IR what `triton.compile` does with a file that holds it.
  bool usesOwnStages = false;
  /// With `CompileStage::Codegen`, ends after this stage of Triton's, which
  /// leaves MLIR to be printed.
  StringRef lastStage;
  /// Only a compiler with an `Info::library` sets them.
  const Breakpoints *breakpoints = nullptr;
  /// A job that has one needs `Isolation::Forked`, and no threads.
  const RewriteWatch *rewrites = nullptr;
  /// A warm job that has one runs in a worker of that session.
  WorkerSession *session = nullptr;
};

/// One compilation of a kernel from its Python source.
struct KernelJob {
  enum class Print {
    Nothing,
    /// What the front end computes for each node of the source.
    Trace,
    /// The IR that the front end makes. Without a `lastStage`, the job ends
    /// there.
    FrontEndIr,
    /// A line of JSON with what a launch would need of the GPU.
    Resources,
  };

  const Kernel &input;
  /// It ends after this stage, or after the last run of `lastPass` within it.
  /// With neither, it goes on to a binary.
  std::string lastStage, lastPass;
  Print print = Print::Nothing;
  Isolation isolation = Isolation::Warm;
  /// Leaves Triton exactly as it is. That is slower, and hides which pass
  /// fails.
  bool isExact = false;
  /// The text of a module to run before the script. A job that has one needs
  /// `Isolation::Forked`.
  std::string prelude;
  /// The script was written on another release, whose `ASTSource` may take
  /// other arguments.
  bool isForeign = false;
  /// It ends after the passes of `lastStage`, and so before LLVM gets the IR.
  bool endsAfterPasses = false;
  /// These are as in `Job`, but the breakpoints name no pass.
  const Breakpoints *breakpoints = nullptr;
  WorkerSession *session = nullptr;
};

/// A compiler's answer to a pipeline that it is only asked to build.
struct BuiltPipeline {
  bool accepted = false;
  /// The pipeline as the compiler prints it, or why it was refused.
  std::string text;
  /// A sentence for each omitted option that did not get the pass's default.
  std::vector<std::string> notes;
  /// For each pass, the Python function that adds it, if the compiler has one.
  std::vector<std::string> bindings;
};

/// Parses, verifies, transforms and prints IR in another process, so that
/// nothing it does can take this one down. Any thread may call it.
class Compiler {
public:
  struct Info {
    /// Its name and version, such as "Triton 3.6.0".
    std::string name;
    /// The interpreter or the tool. It is empty for the built-in MLIR.
    std::string path;
    /// The choice that gives this very compiler again.
    CompilerChoice choice;
    /// The compiler's own command for a reproducer, up to the file's name.
    std::vector<std::string> optCommand;

    bool mayHaveAssertions = true;
    /// Whether a result may leave options out. One for Triton spells them all
    /// out, since its bindings take them all and their defaults change.
    bool mayOmitOptions = true;
    /// Whether `Job::together` makes a difference to the passes.
    bool runsPassesApart = false;
    /// Whether it has `remainingStages` and `CompileStage::Codegen`.
    bool hasTritonStages = false;
    /// The file of the library that holds its passes, if a probe can reach it.
    std::string library;
    /// The file of its code: the tool, the worker, or a wheel's libtriton.
    std::string binary;
  };

  virtual ~Compiler() = default;

  virtual const Info &info() const = 0;
  /// Parses the text of a pipeline and constructs its passes, but runs none. A
  /// back end may take the target and the settings from `context`.
  virtual Expected<BuiltPipeline> build(StringRef pipeline,
                                        const Reproducer &context) = 0;
  /// Fails only if the compiler cannot be started or reached. All that the
  /// compiler does with the job, crashes included, is in the outcome.
  virtual Expected<Outcome> run(const Job &job, const Limits &limits) = 0;
  /// Does the same for a kernel. Only a compiler with Triton's stages can.
  virtual Expected<Outcome> compile(const KernelJob &job, const Limits &limits);
  /// Returns the passes that take Triton IR from where `start` leaves it to the
  /// LLVM dialect, for the target of its settings. The IR is that of `start`,
  /// with any attributes that the stages set from compile options.
  virtual Expected<Reproducer> remainingStages(const Reproducer &start);
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_COMPILER_H
