#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H

#include "oracles/diagnosis/Rules.h"

#include <set>

namespace trireduce::diagnosis {

/// Joins the evidence of a text, in its order, into problems. One failure
/// leaves many lines, and the root cause may be any of them.
class Problems {
public:
  void add(Evidence evidence);
  /// The same for an exception that was raised from the one before it.
  void addConsequence(Evidence evidence);
  /// MLIR has named the pass that failed.
  void addPass(StringRef pass, StringRef location, size_t line);
  /// A frame of a native stack, innermost first.
  void addFrame(StringRef function, size_t line);
  /// A frame of the Python stack of a process that died, innermost first.
  void addPythonFrame(StringRef function, Stage stage);
  /// The failure that was last told of was handled, if that was just now.
  void retract(size_t line);
  /// The problem that the latest evidence went to, if any.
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
  /// Of the latest evidence, and of the latest frame.
  size_t lastLine = 0, lastFrameLine = 0;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_PROBLEMS_H
