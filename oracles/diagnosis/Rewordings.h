#ifndef TRI_REDUCE_ORACLES_DIAGNOSIS_REWORDINGS_H
#define TRI_REDUCE_ORACLES_DIAGNOSIS_REWORDINGS_H

#include "support/Strings.h"

namespace trireduce {

/// Returns a diagnostic in one of the wordings that MLIR's releases have had
/// for it, so that a bug keeps its bucket when the compiler is upgraded.
std::string inUsualWords(StringRef diagnostic);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DIAGNOSIS_REWORDINGS_H
