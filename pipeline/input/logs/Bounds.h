/// The limits that the input readers enforce. Keep them in sync with
/// docs/inputs.md.

#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H

#include <cstddef>

namespace trireduce::logs {

/// The maximum size of a reproducer file, which is read into memory whole.
constexpr size_t maxFileBytes = 128 << 20;
/// The most that is unpacked from one file, over all its members and levels.
constexpr size_t maxUnpackedBytes = size_t{2} << 30;
/// The maximum number of archives within each other.
constexpr size_t maxArchiveDepth = 4;
/// The maximum length of one line of a log.
constexpr size_t maxLineBytes = 16 << 20;
/// The maximum size of the IR that is being collected from a log. The same
/// limit applies separately to the total IR that is kept.
constexpr size_t maxIrBytes = 32 << 20;
/// The maximum total size of the lit tests within a log.
constexpr size_t maxPastedTestBytes = 1 << 20;
/// The maximum nesting depth of braces in IR.
constexpr int maxNesting = 2000;
/// The maximum number of distinct reproducers to keep. The rest are only
/// counted.
constexpr size_t maxReproducers = 100;
/// The maximum number of log streams that are tracked at the same time.
constexpr size_t maxStreams = 1024;

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H
