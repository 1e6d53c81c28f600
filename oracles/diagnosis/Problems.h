#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H

#include "oracles/diagnosis/Rules.h"

#include <set>

namespace trireduce::diagnosis {

/// Groups evidence into problems, in the order of the text. One failure prints
/// many lines, and any of them may state the root cause.
class Problems {
public:
  void add(Evidence evidence);
  /// Adds the evidence of an exception whose direct cause is the previous one.
  void addConsequence(Evidence evidence);
  /// Records that MLIR named `pass` as the one that failed.
  void addPass(StringRef pass, StringRef location, size_t line);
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

private:
  void begin(Evidence evidence);
  void close();
  bool adoptTentative();
  void absorb(const Evidence &evidence);

  std::vector<Problem> closed;
  std::set<std::string> buckets;
  std::optional<Evidence> current, tentative;
  /// The line numbers of the latest evidence and of the latest stack frame.
  size_t lastLine = 0, lastFrameLine = 0;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
