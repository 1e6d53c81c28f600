#ifndef TRI_REDUCE_PIPELINE_BACKENDS_RECORDS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_RECORDS_H

#include "pipeline/Outcome.h"
#include "support/Error.h"
#include "support/Watch.h"

namespace trireduce {

/// Reads a run from its error stream, which holds the records of Protocol.h
/// among the compiler's messages. `end` is how the run appeared to end.
Outcome readOutcome(StringRef errors, Outcome::End end, int signal = 0);

/// Returns how a run that a limit stopped has ended.
Outcome::End endAt(Stop limit);

/// Returns the text of each `error:` diagnostic, without its location.
std::vector<StringRef> errorsIn(StringRef messages);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_RECORDS_H
