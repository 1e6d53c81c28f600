#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_READER_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_READER_H

#include "pipeline/input/logs/Line.h"
#include "pipeline/input/logs/Lines.h"

namespace trireduce::logs {

/// Streams a log of decoded text, and calls `onLine` with each line, unwrapped
/// and with its prefix marked. It holds only a batch of lines at a time.
Error readLog(const ByteSource &text,
              llvm::function_ref<Error(const Line &)> onLine);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_READER_H
