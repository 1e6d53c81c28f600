/// Files that hold nothing but IR, comments and a pipeline. Unlike a log, one
/// is taken exactly as it is written.

#ifndef TRI_REDUCE_PIPELINE_INPUT_IRFILE_H
#define TRI_REDUCE_PIPELINE_INPUT_IRFILE_H

#include "pipeline/Input.h"

namespace trireduce {

/// Returns whether a file that starts with `head` can be such a file.
bool mayBeIrFile(StringRef head);
bool isIrFile(StringRef text);

/// Returns one reproducer, or for a lit test one for each `RUN` line and each
/// part. For text from a log, `logLines` has the log's number for each line.
Expected<Input> readIrFile(StringRef text, ArrayRef<uint32_t> logLines = {});

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_IRFILE_H
