#ifndef TRI_REDUCE_REDUCER_EXPLAIN_SUSPECTS_H
#define TRI_REDUCE_REDUCER_EXPLAIN_SUSPECTS_H

#include "reducer/explain/Explanation.h"
#include "reducer/ir/Reduction.h"

namespace trireduce {

/// Ranks the places in Triton's source that may hold the bug of a reduced case,
/// one for each file. If the compiler cannot be probed, a `Rejection` says why.
Expected<std::vector<Suspect>>
findSuspects(Compiler &compiler, const Reduction &reduction,
             const Failure &failure, const std::optional<Rewrite> &rewrite,
             const Limits &limits);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_SUSPECTS_H
