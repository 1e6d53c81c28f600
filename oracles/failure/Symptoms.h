#ifndef TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H
#define TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H

#include "oracles/failure/Failure.h"

#include <optional>

namespace trireduce {

/// The failure that `line` announces, if it is a compiler's last words: an
/// assertion, `UNREACHABLE`, a fatal error or a failed allocation. Some of them
/// give their reason on the line before or after.
std::optional<Failure> readFatalMessage(StringRef before, StringRef line,
                                        StringRef after);

/// The failure for a line with an `error:` diagnostic.
std::optional<Failure> readDiagnostic(StringRef line);

/// "SIGSEGV".
std::string signalName(int signal);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_FAILURE_SYMPTOMS_H
