#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H

#include "oracles/diagnosis/Diagnosis.h"
#include "support/Regex.h"

namespace trireduce::diagnosis {

/// Gathers what a text tells beside its failures.
class Facts {
public:
  void add(StringRef line, Diagnosis &diagnosis);

private:
  /// The row of the table that gave each fact. An earlier one overrides it.
  std::map<StringRef, int> rows;
};

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_FACTS_H
