#ifndef TRI_REDUCE_PIPELINE_OUTCOME_H
#define TRI_REDUCE_PIPELINE_OUTCOME_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace trireduce {

/// An address in a crashed compiler.
struct Frame {
  std::string library;
  /// The address as the library's symbol table has it.
  uint64_t address = 0;
};

/// The addresses of statements, by the pass that was running when they were
/// reached. Outside of any pass, that is "".
using StatementsByPass = std::map<std::string, std::vector<uint32_t>>;

/// What was observed of one run of a compiler, before anyone judges it.
struct Outcome {
  enum class End {
    Passed,
    /// The compiler reported an error, and ended in order.
    Failed,
    /// The compiler ended by a signal or an unexpected exit.
    Died,
    TimedOut,
    OutOfMemory,
    Cancelled,
  };

  bool passed() const { return end == End::Passed; }

  End end = End::Passed;
  /// Whether the input parsed and verified, so that passes began to run.
  bool started = false;
  /// The passes that were running at the end, outermost first. It is empty if
  /// the back end cannot tell.
  std::vector<std::string> passes;
  /// Whether the verifier rejected what the last pass left.
  bool leftInvalidIr = false;
  /// For a kernel, the stage that was running at the end: the front end, or one
  /// of Triton's own, such as "ttgir".
  std::string stage;
  /// If the front end raised an exception, this tells it from others. It has
  /// none of the names, shapes and positions that the message may have.
  std::string exception;

  int signal = 0;
  uint64_t faultAddress = 0;
  bool stackOverflow = false;
  /// The stack at the signal, innermost first.
  std::vector<Frame> frames;

  /// Whether the job's breakpoints were set. They give the stack at the last
  /// pass's first error, and the addresses of the statements that it reached.
  bool wasProbed = false;
  std::vector<Frame> diagnosticFrames;
  std::vector<uint32_t> statements;
  /// The hits of breakpoints that name no pass.
  StatementsByPass coverage;

  /// Whether the job's `RewriteWatch` was set, and how many rewrites it saw.
  bool wasWatched = false;
  size_t rewrites = 0;
  /// The innermost rewrite that was running at the end, or else at the last
  /// pass's first error. It is 0 if none was.
  size_t runningRewrite = 0;
  /// If a pass made the op that its first error is about, this is the stack at
  /// that time, and the rewrite that was running then.
  std::vector<Frame> originFrames;
  size_t originRewrite = 0;

  /// All that the compiler said, and where in it the last pass began.
  std::string messages;
  size_t lastPassOffset = 0;
  /// What the job asked to have printed.
  std::string output;
  double seconds = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_OUTCOME_H
