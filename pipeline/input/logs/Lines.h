#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H

#include "support/Decode.h"

namespace trireduce::logs {

/// Calls `onLine` with each line, and its number. A carriage return ends a line
/// too, since a progress bar leaves messages glued behind one.
Error splitLines(const ByteSource &source,
                 llvm::function_ref<Error(StringRef, size_t)> onLine);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_LINES_H
