#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H

#include "oracles/diagnosis/Diagnosis.h"
#include "support/Regex.h"

namespace trireduce::diagnosis {

/// How much a line says about the root cause.
enum class Weight {
  /// Only people say it, so it counts only if nothing else does.
  Hearsay,
  /// It counts only if something fails after it.
  Tentative,
  /// Something failed, and the reason is elsewhere.
  Vague,
  /// A reason, unless a better one turns up.
  Likely,
  Certain,
};

/// Recognizes a message anywhere in a line.
struct Rule {
  /// Rows with one name are one kind of failure, and share their advice.
  StringRef name;
  Stage stage;
  /// The match is the cause. A group `key` is the part of it that tells bugs
  /// apart; if that is empty, the name alone does.
  Regex pattern;
  Weight weight = Weight::Certain;
};

struct Evidence {
  Problem problem;
  Weight weight;
  /// Where in its line it begins.
  size_t offset = 0;
};

/// What `line` says, by the first rule that matches or by the compiler's last
/// words. Some of those give their reason in the line before.
std::optional<Evidence> evidenceIn(StringRef before, StringRef line);

/// Every pattern that `evidenceIn` can act on.
std::vector<const char *> evidencePatterns();

/// The stage that a traceback's frame is part of, if it tells.
Stage stageOfFrame(StringRef path, StringRef function);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H
