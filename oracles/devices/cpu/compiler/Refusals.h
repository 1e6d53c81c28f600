#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REFUSALS_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REFUSALS_H

#include "support/Strings.h"

#include <map>

namespace trireduce::compiler {

/// Maps each op that has no lowering to the reason. A name that ends in `*`
/// stands for all that start like it.
const std::map<std::string, std::string> &refusedOps();

/// Returns what a refusal says after the name of `op`: the reason in brackets,
/// or nothing if the op is unknown.
std::string explainRefusal(StringRef op);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REFUSALS_H
