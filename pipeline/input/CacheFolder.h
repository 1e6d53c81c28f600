#ifndef TRI_REDUCE_PIPELINE_INPUT_CACHEFOLDER_H
#define TRI_REDUCE_PIPELINE_INPUT_CACHEFOLDER_H

#include "pipeline/Input.h"

namespace trireduce {

/// If `extracted` is a stage's file in Triton's cache, gives it the target and
/// the options that its neighbours record. Without Triton's metadata, a
/// neighbour counts only if the user gave the whole folder.
void addCacheSettings(ExtractedReproducer &extracted, StringRef path,
                      bool isFolderInput);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_CACHEFOLDER_H
