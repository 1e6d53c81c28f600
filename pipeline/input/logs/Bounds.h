/// What the readers refuse to go past. docs/inputs.md states the same.

#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H

#include <cstddef>

namespace trireduce::logs {

/// A reproducer file, which is read whole.
constexpr size_t maxFileBytes = 128 << 20;
/// One line of a log.
constexpr size_t maxLineBytes = 16 << 20;
/// The IR that is being collected from a log, and again the IR that is kept.
constexpr size_t maxIrBytes = 32 << 20;
/// Braces, in IR.
constexpr int maxNesting = 2000;
/// Distinct reproducers that are kept. The rest are counted.
constexpr size_t maxReproducers = 100;
/// Writers whose lines are followed at one time.
constexpr size_t maxStreams = 1024;

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_BOUNDS_H
