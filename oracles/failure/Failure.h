#ifndef TRI_REDUCE_ORACLES_FAILURE_FAILURE_H
#define TRI_REDUCE_ORACLES_FAILURE_FAILURE_H

#include "pipeline/Outcome.h"
#include "support/Strings.h"

namespace trireduce {

/// What went wrong in one run of a compiler.
struct Failure {
  enum class Kind {
    None,
    Assertion,
    Unreachable,
    /// `LLVM ERROR`, or an uncaught exception.
    FatalError,
    Signal,
    /// A pass gave up, with or without a diagnostic.
    PassFailure,
    /// A pass left IR that does not verify.
    Verifier,
    /// The translation to LLVM, its back end, the assembler or the linker gave
    /// up.
    Codegen,
    /// A run of the IR went wrong, or its result is not that of the reference.
    Fault,
    WrongResult,
    Hang,
    OutOfMemory,
    /// The input does not parse or verify.
    InvalidInput,
    /// The pass manager refuses a pass where it is nested.
    InvalidPipeline,
  };

  explicit operator bool() const { return kind != Kind::None; }
  /// Whether the passes ran on valid IR, and failed.
  bool isInPipeline() const { return *this && !beforePasses; }

  /// Equal for one bug on one compiler, however the IR is edited. It leaves out
  /// the pass, which a back end cannot always name.
  std::string signature() const;
  bool isSameAs(const Failure &other) const;

  /// "assertion in cse: a && b".
  std::string headline() const;
  /// The headline, then the place and the top frames on indented lines.
  std::string describe() const;

  Kind kind = Kind::None;
  /// The innermost pass that was running, and the one in the pipeline that ran
  /// it. They differ for a pass such as `inline`, which runs others.
  std::string pass, outerPass;
  bool beforePasses = false;
  /// The assertion's expression, the diagnostic, or the name of the signal.
  std::string message;
  /// Of a fault or a wrong result: the particulars, which every edit changes.
  std::string detail;
  /// In the compiler's source for an assertion, and in the IR for a diagnostic.
  std::string file;
  unsigned line = 0;
  std::string function;
  int signal = 0;
  /// Innermost first, without the frames of the C and C++ runtimes.
  std::vector<std::string> frames;
  /// It looks like a use of freed or uninitialized memory, so it may show
  /// differently in the next run.
  bool corruptsMemory = false;
};

/// "assertion", "pass-failure": the names in JSON and in file names.
StringRef nameOf(Failure::Kind kind);

/// Whether a failure's "pass" is one of Triton's stages after its passes.
inline bool isCodegenStage(StringRef pass) { return pass.starts_with("make_"); }

Failure classify(const Outcome &outcome);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_FAILURE_H
