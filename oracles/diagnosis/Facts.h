#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H

#include "oracles/diagnosis/Diagnosis.h"
#include "support/Regex.h"

#include <set>

namespace trireduce::diagnosis {

/// Collects the facts that a text states besides its failures, such as
/// versions, the target and links to attachments.
class Facts {
public:
  void add(StringRef line, Diagnosis &diagnosis);
  /// Returns whether the text names more than one "kernel", or "target".
  bool varies(StringRef key) const { return varying.contains(key); }

private:
  /// For each key, the table row that supplied the current value. A match of an
  /// earlier row overrides it.
  std::map<StringRef, int> rows;
  std::set<StringRef> varying;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H
