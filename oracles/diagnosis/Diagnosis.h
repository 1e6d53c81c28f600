#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H

#include "oracles/failure/Failure.h"

#include <map>

namespace trireduce {

/// Where on the way from Python to a result something went wrong.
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

/// "pass", "wrong-result".
StringRef nameOf(Stage stage);

/// One failure that a text tells of, by its root cause.
struct Problem {
  /// What a replay's failure would be in a log.
  static Problem of(const Failure &failure);

  /// Equal for one bug across machines, paths, line numbers and wrappers.
  std::string bucket() const;
  /// What to check next.
  std::vector<std::string> advice() const;

  Stage stage = Stage::None;
  std::string cause;
  /// The part of the cause that tells bugs apart, if not all of it does.
  std::string key;
  /// The rule that recognized it, which also chooses the advice.
  StringRef rule;
  /// For a failure of the compiler itself. Its pass may be a C++ class's name.
  Failure failure;
  /// In the user's program.
  std::string location;
  size_t line = 0;
};

/// What a text says.
struct Diagnosis {
  /// A problem of stage `None` if there is none.
  const Problem &lead() const;

  /// Each bucket once, the first in the text first.
  std::vector<Problem> problems;
  /// By key: "kernel", "target", "triton" and so on.
  std::map<std::string, std::string> facts;
  /// Attachments and screenshots, which were not read.
  std::vector<std::string> links;
};

/// The innermost function that is not an accessor which many bugs pass through.
std::string distinguishingFrame(const Failure &failure);

/// How a replay's failure relates to the one in the log.
enum class Agreement { Same, ProbablySame, Different, Passes };

Agreement compare(const Problem &logged, const Failure &replayed);

/// "probably-same".
StringRef nameOf(Agreement agreement);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_DIAGNOSIS_H
