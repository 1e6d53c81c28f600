#ifndef TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H
#define TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H

#include "oracles/failure/Failure.h"

#include <optional>

namespace trireduce {

/// Returns the failure that `line` announces if it is a compiler's fatal
/// message: an assertion, `UNREACHABLE`, a fatal error or a failed allocation.
/// Some of these give their reason on the line `before` or `after`.
std::optional<Failure> readFatalMessage(StringRef before, StringRef line,
                                        StringRef after);

/// Returns a pass failure if `line` holds an `error:` diagnostic.
std::optional<Failure> readDiagnostic(StringRef line);

/// Returns the name of `signal`, such as "SIGSEGV".
std::string signalName(int signal);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H
