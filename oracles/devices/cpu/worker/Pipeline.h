#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_PIPELINE_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_PIPELINE_H

#include "support/Strings.h"

namespace trireduce::worker {

/// Returns the passes that take `text` to the LLVM dialect. It is a lowered
/// kernel, or else a program with a `main` in generic form. The passes only
/// lower, since those that optimize are under test.
std::string pipelineFor(StringRef text, bool isKernel, bool isReference);

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_PIPELINE_H
