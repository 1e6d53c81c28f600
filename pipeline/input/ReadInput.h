#ifndef TRI_REDUCE_PIPELINE_INPUT_READINPUT_H
#define TRI_REDUCE_PIPELINE_INPUT_READINPUT_H

#include "pipeline/Input.h"
#include "pipeline/input/Documents.h"
#include "pipeline/input/logs/Line.h"

namespace trireduce {

using LineHandler = std::function<void(const logs::Line &)>;

/// Reads a reproducer as text or bytecode, plain IR, a lit test, a log in any
/// wrapping, an archive of them, or a folder that a compiler wrote. `-` is
/// stdin. If it is a log, `onLine` sees each line. A file that is empty or
/// binary is a `Rejection`.
Expected<Input> readInput(StringRef path, const LineHandler &onLine = {});

/// Does the same for one document of a file.
Expected<Input> readInput(const Document &document,
                          const LineHandler &onLine = {});

/// Does the same for bytes, which came from a file in `folder`.
Expected<Input> readInput(ByteSource bytes, StringRef folder,
                          const LineHandler &onLine = {});

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_READINPUT_H
