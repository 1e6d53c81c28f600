#ifndef TRI_REDUCE_ORACLES_FAILURE_MASKING_H
#define TRI_REDUCE_ORACLES_FAILURE_MASKING_H

#include "support/Strings.h"

namespace trireduce {

/// Returns `message` with everything that an edit of the IR can change masked
/// out: names, numbers, types and attributes. Op names are kept. `keepScalars`
/// also keeps scalar types, which in a fatal error say which case is
/// unsupported.
std::string maskDiagnostic(StringRef message, bool keepScalars = false);

/// Returns the C++ name `name` without its template arguments.
std::string withoutTemplates(StringRef name);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_MASKING_H
