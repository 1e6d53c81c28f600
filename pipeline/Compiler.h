#ifndef TRI_REDUCE_PIPELINE_COMPILER_H
#define TRI_REDUCE_PIPELINE_COMPILER_H

#include "pipeline/Outcome.h"
#include "pipeline/Reproducer.h"
#include "support/Watch.h"

namespace trireduce {

/// How to print the IR that the passes leave.
enum class Form { None, Generic, Custom };

/// How much a run may share with the runs before it.
enum class Isolation {
  /// A worker that has run other jobs. The cheapest.
  Warm,
  /// A worker that has run nothing else, always at the same addresses.
  Forked,
  /// A newly started process, as a user would have.
  Fresh,
};

/// What Triton's own stages compile for.
struct Target {
  /// "hip:gfx942" or "cuda:90".
  std::string name;
  /// "num_warps=8", as `triton.compile` takes them.
  std::vector<std::string> options;
};

struct Job {
  /// Verifies `ir` and prints it as a result is written.
  static Job toCustomForm(StringRef ir) {
    return {
        .ir = ir, .print = Form::Custom, .printLocations = hasLocations(ir)};
  }

  StringRef ir;
  Pipeline pipeline;
  Form print = Form::None;
  bool printLocations = false;
  Isolation isolation = Isolation::Warm;
  /// Run the whole pipeline in one pass manager, even on a back end that then
  /// cannot tell which pass failed.
  bool together = false;
  /// On Triton: go on through its own stages, and print a line of JSON that
  /// describes the kernel, then its binary.
  std::optional<Target> binaryFor;
};

/// A compiler's answer to a pipeline that it is only asked to build.
struct BuiltPipeline {
  bool accepted = false;
  /// The pipeline as the compiler prints it, or why it was refused.
  std::string text;
};

/// Parses, verifies, transforms and prints IR in another process, so that
/// nothing it does can take this one down. Any thread may call it.
class Compiler {
public:
  struct Info {
    /// "Triton 3.6.0".
    std::string name;
    /// The interpreter or the tool. Empty for the built-in MLIR.
    std::string path;
    /// The options of ours that choose this compiler.
    std::vector<std::string> flags;
    /// The compiler's own command for a reproducer, up to the file's name.
    std::vector<std::string> optCommand;
    bool mayHaveAssertions = true;
    /// Whether a pass can be given with only some of its options.
    bool knowsOptionDefaults = true;
    /// Whether `Job::together` makes a difference to the passes.
    bool runsPassesApart = false;
    /// Set if a job that prints nothing goes on from its passes to a binary.
    std::optional<Target> codegen;
  };

  virtual ~Compiler() = default;

  virtual const Info &info() const = 0;
  /// `ir` is where a back end looks up the target, if a pass needs one that the
  /// pipeline does not name.
  virtual Expected<BuiltPipeline> build(const Pipeline &pipeline,
                                        StringRef ir) = 0;
  /// Fails only when the compiler cannot be started.
  virtual Expected<Outcome> run(const Job &job, const Limits &limits) = 0;
  /// The passes that take Triton IR from where `start` leaves it to the LLVM
  /// dialect.
  virtual Expected<Pipeline> remainingStages(const Reproducer & /*start*/,
                                             const Target & /*target*/) {
    return missing(info().name + " cannot tell Triton's stages. Choose a "
                                 "Triton with --python, or give --pipeline.");
  }
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_COMPILER_H
