#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_EXCEPTIONS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_EXCEPTIONS_H

#include "oracles/diagnosis/Rules.h"
#include "oracles/diagnosis/Traceback.h"

namespace trireduce::diagnosis {

/// Returns what a Python exception says of a failure, by its message or else by
/// its type and its frames. There is none if it has nothing to do with one.
std::optional<Evidence> evidenceOf(const Raised &raised);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_EXCEPTIONS_H
