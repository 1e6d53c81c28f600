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
    /// The compiler printed `LLVM ERROR`, or an exception was not caught.
    FatalError,
    Signal,
    /// A pass signalled failure, with or without a diagnostic.
    PassFailure,
    /// A pass left IR that does not verify.
    Verifier,
    /// The translation to LLVM IR, LLVM's back end, the assembler or the linker
    /// failed.
    Codegen,
    /// Running the IR faulted (`Fault`), or gave a result that differs from the
    /// reference (`WrongResult`).
    Fault,
    WrongResult,
    /// The threads of lowered code race in shared memory.
    Race,
    Hang,
    OutOfMemory,
    /// The kernel compiles, but needs more of the GPU than that has.
    OutOfResources,
    /// The input does not parse or verify.
    InvalidInput,
    /// The pass manager rejects a pass at the level where it is nested.
    InvalidPipeline,
    /// Triton's front end raised an exception, made IR that does not verify, or
    /// ended the process.
    FrontendException,
    FrontendVerifier,
    FrontendAbort,
  };

  explicit operator bool() const { return kind != Kind::None; }
  /// Returns true if the input was valid and the failure came from compiling
  /// it.
  bool isInPipeline() const { return *this && !beforePasses; }
  /// Returns true if a pass, or the verifier after it, failed in an orderly
  /// way.
  bool isDiagnostic() const {
    return kind == Kind::PassFailure || kind == Kind::Verifier;
  }
  /// Returns true if the run was ended for its time or its memory.
  bool hitsLimit() const {
    return kind == Kind::Hang || kind == Kind::OutOfMemory;
  }
  /// Returns true if the compiled program computes something else than its
  /// source, or is free to.
  bool isMiscompile() const {
    return kind == Kind::WrongResult || kind == Kind::Race;
  }
  bool isInFrontEnd() const { return kind >= Kind::FrontendException; }

  /// Returns a key that stays the same for one bug in one compiler, however the
  /// IR is edited. It omits the pass, which a back end cannot always name.
  std::string signature() const;
  bool isSameAs(const Failure &other) const;

  /// Returns a one-line summary, such as "assertion in cse: a && b".
  std::string headline() const;
  /// Returns the indented lines that go below the headline: the source location
  /// and the top stack frames.
  std::vector<std::string> details() const;

  Kind kind = Kind::None;
  /// The innermost pass that was running, and the one in the pipeline that ran
  /// it. They differ for a pass such as `inline`, which runs others.
  std::string pass, outerPass;
  bool beforePasses = false;
  /// The assertion's expression, the diagnostic, or the name of the signal.
  std::string message;
  /// The specifics of a fault or a wrong result. They change with every edit,
  /// so they are not part of the signature.
  std::string detail;
  /// The source location, which is in the compiler's source for an assertion
  /// and in the IR for a diagnostic.
  std::string file;
  unsigned line = 0;
  std::string function;
  int signal = 0;
  /// The stack trace, innermost first, without the frames of the C and C++
  /// runtimes.
  std::vector<std::string> frames;
  /// Whether the failure looks like a use of freed or uninitialized memory, in
  /// which case the next run may fail differently.
  bool corruptsMemory = false;
  /// These are as in `Outcome`.
  std::string stage, exception;
  /// For lowered code, the op that is to blame, and its source line.
  std::string op, location;
};

/// Returns the name used for `kind` in JSON and in file names, such as
/// "pass-failure".
StringRef nameOf(Failure::Kind kind);

/// Returns true if a failure's `pass` names one of Triton's code generation
/// stages, which run after the MLIR passes.
inline bool isCodegenStage(StringRef pass) { return pass.starts_with("make_"); }

Failure classify(const Outcome &outcome);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_FAILURE_H
