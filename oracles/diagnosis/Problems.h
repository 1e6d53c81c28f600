#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H

#include "oracles/diagnosis/Rules.h"

#include <set>

namespace trireduce::diagnosis {

/// The most distinct problems that are kept of one text.
constexpr size_t maxProblems = 1000;

/// Returns whether all that `problem` says is that some pass has failed.
inline bool isBareWrapper(const Problem &problem) {
  return problem.rule == "pass" && !problem.failure;
}

/// Groups evidence into problems, in the order of the text. One failure prints
/// many lines, and any of them may state the root cause.
class Problems {
public:
  void add(Evidence evidence);
  /// Adds the evidence of an exception whose direct cause is the previous one.
  void addConsequence(Evidence evidence);
  /// Records that MLIR named `pass` as the one that failed.
  void addPass(StringRef pass, StringRef location, StringRef kernel,
               size_t line);
  /// Records where a sanitizer has seen the current fault.
  void addFaultingKernel(StringRef kernel, StringRef location);
  /// Takes note of a line that holds no evidence.
  void addOtherLine(StringRef text);
  /// Records that the current problem has reached its exception.
  void conclude() { isConcluded = true; }
  /// Ends the output of `test`, so that no later evidence joins its problems.
  /// `verdict` is the line that said that it failed, if one did, and is its
  /// problem if it has no other. Returns whether it has any.
  bool endTest(StringRef verdict, size_t line);
  /// Adds a frame of a native stack trace. Frames arrive innermost first.
  void addFrame(StringRef function, size_t line);
  /// Adds a frame of the Python stack of a crashed process. Frames arrive
  /// innermost first.
  void addPythonFrame(StringRef function, Stage stage);
  /// Drops the current problem because `line` says that it was handled. Does
  /// nothing unless the problem was reported shortly before `line`.
  void retract(size_t line);
  /// Returns the problem that received the latest evidence, or null.
  Evidence *open() { return current ? &*current : nullptr; }

  std::vector<Problem> finish();

  /// The test whose output is being read, or "".
  std::string test;
  /// How many distinct problems were not kept.
  size_t omitted = 0;

private:
  void begin(Evidence evidence);
  void close();
  bool adoptTentative();
  void absorb(const Evidence &evidence);
  bool endsDiagnostic(Evidence &fatal);
  bool isEcho(const Evidence &later, size_t distance) const;
  bool isAftermath(const Problem &vague, size_t distance) const;

  std::vector<Problem> closed;
  /// The bucket and the distinction of each of those.
  std::set<std::string> identities;
  /// The tests for which a compiler has said why it failed.
  std::set<std::string> explainedTests;
  std::optional<Evidence> current, tentative;
  /// The line numbers of the latest evidence and of the latest stack frame.
  size_t lastLine = 0, lastFrameLine = 0;
  /// The lines since the latest diagnostic that are no part of it.
  size_t strayLines = SIZE_MAX;
  bool isConcluded = false, hasProblemInTest = false;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
