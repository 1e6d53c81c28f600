/// What a replay means, in words.

#ifndef TRI_REDUCE_TOOLS_EXPLAIN_H
#define TRI_REDUCE_TOOLS_EXPLAIN_H

#include "tools/Prepare.h"

namespace trireduce {

/// Says that the input passes, and what might still make it fail.
std::string explainPassing(const Options &options, const Prepared &prepared);

/// A sentence on how a replay differs from its log. Empty if it does not.
std::string explainDifference(const Problem &logged, const Failure &replayed);

/// The failure's description, with the limit that it ran into, if any.
std::string describeWithLimit(const Failure &failure, const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_TOOLS_EXPLAIN_H
