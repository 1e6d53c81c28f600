#ifndef TRI_REDUCE_ORACLES_FAILURE_MASKING_H
#define TRI_REDUCE_ORACLES_FAILURE_MASKING_H

#include "support/Strings.h"

namespace trireduce {

/// `message` without what an edit of the IR changes: names, numbers, types and
/// attributes. Op names stay. In a fatal error, scalar types say which case is
/// unsupported, so there they can stay too.
std::string maskDiagnostic(StringRef message, bool keepScalars = false);

/// A C++ name without its template arguments.
std::string withoutTemplates(StringRef name);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_MASKING_H
