#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H

#include "oracles/failure/Failure.h"
#include "support/Table.h"

#include <map>

namespace trireduce {

/// The stage, between the Python program and its result, at which something
/// went wrong.
enum class Stage {
  None,
  Environment,
  Frontend,
  Pass,
  Codegen,
  Launch,
  Device,
  WrongResult
};

/// Returns the name of `stage`, such as "pass" or "wrong-result".
StringRef nameOf(Stage stage);

/// One failure that a log or bug report describes, identified by its root
/// cause.
struct Problem {
  /// Returns the problem that a log of the replayed `failure` would be
  /// diagnosed with.
  static Problem of(const Failure &failure);

  /// Returns an identifier that is the same for one bug regardless of machine,
  /// paths, line numbers and wrapping exceptions.
  std::string bucket() const;
  /// Returns what tells it from other bugs of its bucket, if anything does:
  /// the test of a wrong result or of an unexplained failure, or the kernel of
  /// a fault.
  std::string distinction() const;
  /// Returns suggestions for what the user should check next.
  std::vector<std::string> advice() const;
  /// Returns the rows of a table that says what it is, and what to check next.
  std::vector<Row> describe() const;

  Stage stage = Stage::None;
  std::string cause;
  /// The part of `cause` that distinguishes one bug from another. If it is
  /// empty, the whole cause is used.
  std::string key;
  /// The name of the rule that recognized the problem. It also selects the
  /// advice.
  StringRef rule;
  /// The details of a failure of the compiler itself. Its `pass` may be the
  /// name of a C++ class rather than the pass's flag.
  Failure failure;
  /// The source location in the user's program.
  std::string location;
  size_t line = 0;
  /// Each of these is empty unless the text tells it. `source` is the code at
  /// `location`, and `test` is a name such as `test_sum.py::test_rows[64]`.
  std::string source, kernel, test, target;
  /// The bucket that earlier releases put it in, if that was another.
  std::string formerBucket;
};

/// The problems and facts that were found in a log or bug report.
struct Diagnosis {
  /// Returns the first problem, or one of stage `None` if there are no
  /// problems.
  const Problem &lead() const;
  /// Returns the problem that agrees best with a replay's failure, or else the
  /// lead.
  const Problem &closestTo(const Failure &replayed) const;
  /// Returns the target that the facts point to, or "".
  std::string statedTarget() const;
  /// Returns that target, or failing that a common one.
  std::string likelyTarget() const;

  /// The distinct problems, in order of first appearance in the text. Those
  /// that give no cause of Triton's come last.
  std::vector<Problem> problems;
  /// How many more there were than are kept.
  size_t omitted = 0;
  /// Facts about the setup, keyed by "kernel", "target", "triton" and so on.
  std::map<std::string, std::string> facts;
  /// The URLs of attachments and screenshots, whose contents were not read.
  std::vector<std::string> links;
  /// Whether the text holds the Python source of a kernel.
  bool holdsKernel = false;
};

/// Returns the innermost stack frame that is not a generic accessor, since many
/// unrelated bugs pass through those. Returns "" if there is none.
std::string distinguishingFrame(const Failure &failure);

/// Returns the bucket that the diagnostic of a pass has now, if MLIR has had
/// other words for it. Otherwise returns "".
std::string rewordedBucket(StringRef pass, StringRef diagnostic);

/// How a replay's failure relates to the one in the log.
enum class Agreement { Same, ProbablySame, Different, Passes };

Agreement compare(const Problem &logged, const Failure &replayed);

/// Returns a sentence on how a replay differs from its log, or an empty string
/// if it does not.
std::string explainDifference(const Problem &logged, const Failure &replayed);

/// Returns the name of `agreement`, such as "probably-same".
StringRef nameOf(Agreement agreement);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H
