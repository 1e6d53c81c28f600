#ifndef TRI_REDUCE_PIPELINE_INPUT_LOGS_DAMAGE_H
#define TRI_REDUCE_PIPELINE_INPUT_LOGS_DAMAGE_H

#include "pipeline/Input.h"

namespace trireduce::logs {

/// Returns the error for IR that is nested too deeply at this line.
Error tooDeep(size_t line);

/// Returns the error for a file of IR that is too large to be held.
Error fileTooLarge();

/// Returns what `ir` lacks, as far as its text tells: a phrase for each loss.
std::vector<std::string> findDamage(StringRef ir);

/// Drops all locations if their definitions, which come after the module, are
/// missing. The IR is whole without them.
void dropLostLocations(ExtractedReproducer &found);

} // namespace trireduce::logs

#endif // TRI_REDUCE_PIPELINE_INPUT_LOGS_DAMAGE_H
