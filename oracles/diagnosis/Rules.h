#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H

#include "oracles/diagnosis/Diagnosis.h"
#include "support/Regex.h"

namespace trireduce::diagnosis {

/// How much a line says about the root cause.
enum class Weight {
  /// The line looks like an error, but Triton prints it for kernels that work.
  /// It counts only if something fails after it for no other reason.
  Harmless,
  /// The phrase comes from people, not programs, so it counts only if there is
  /// no other evidence.
  Hearsay,
  /// The line counts only if something fails after it.
  Tentative,
  /// The line says that something failed, but the reason is elsewhere.
  Vague,
  /// The line gives a reason, which stands unless a better one turns up.
  Likely,
  Certain,
};

/// A rule that recognizes a message anywhere in a line.
struct Rule {
  /// Rules with the same name describe one kind of failure and share advice.
  StringRef name;
  Stage stage;
  /// The matched text becomes the problem's cause. An optional group named
  /// `key` captures the part that distinguishes bugs. If that group matches the
  /// empty string, the rule's name alone identifies the bug.
  Regex pattern;
  Weight weight = Weight::Certain;
};

struct Evidence {
  Problem problem;
  Weight weight;
  /// The offset in the line at which the message begins.
  size_t offset = 0;
};

/// Returns the evidence in `line`, from the first rule that matches or else
/// from a compiler's fatal message, diagnostic or signal. `before` is the
/// previous line, where some fatal messages give their reason.
std::optional<Evidence> evidenceIn(StringRef before, StringRef line);

/// Returns whether `line` says that the error before it was handled.
bool dismissesError(StringRef line);

/// Returns whether `line` may be the start of a message that goes on in the
/// next lines.
bool mayStartWrappedMessage(StringRef line);

/// Returns whether an exception of this type, with this source line and
/// message, is a failed comparison of results.
bool isComparison(StringRef type, StringRef text);
/// Returns whether an exception of this type is a failure even with no
/// traceback.
bool countsWithoutFrames(StringRef type);
/// Returns whether the reason for an exception of this type is printed before
/// it.
bool followsItsReason(StringRef type);

/// Returns the stage to which a Python traceback frame belongs, or `None` if
/// the frame does not identify one.
Stage stageOfFrame(StringRef path, StringRef function);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_RULES_H
