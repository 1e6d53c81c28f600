#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H

#include "pipeline/input/logs/Line.h"

namespace trireduce::logs {

/// Joins the lines that a terminal broke at its width, if it did.
void rejoinWrapped(std::vector<Line> &lines);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_REJOIN_H
