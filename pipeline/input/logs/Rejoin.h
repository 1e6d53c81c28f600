#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H

#include "pipeline/input/logs/Line.h"

namespace trireduce::logs {

/// Detects whether a terminal wrapped `lines` at its width and, if so, joins
/// the pieces again.
void rejoinWrapped(std::vector<Line> &lines);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H
