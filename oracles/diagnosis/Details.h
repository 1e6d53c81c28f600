#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_DETAILS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_DETAILS_H

#include "oracles/diagnosis/Problems.h"

namespace trireduce::diagnosis {

/// Handles a line that follows a fatal message and adds detail to it, such as
/// the failing pass or a stack frame. Returns true if the line was consumed.
bool addDetail(StringRef text, size_t line, Problems &problems);

/// Returns whether `text` holds MLIR's note that names the failing pass.
bool namesFailingPass(StringRef text);

} // namespace trireduce::diagnosis

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_DETAILS_H
