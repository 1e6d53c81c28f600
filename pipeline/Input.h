#ifndef TRI_REDUCE_PIPELINE_INPUT_H
#define TRI_REDUCE_PIPELINE_INPUT_H

#include "pipeline/Reproducer.h"

namespace trireduce {

/// Reads the reproducer or plain IR in `path`, as text or bytecode. The
/// pipeline is empty if the file has none.
Expected<Reproducer> readInput(StringRef path);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_H
