#ifndef TRI_REDUCE_REDUCER_EXPLAIN_REWRITES_H
#define TRI_REDUCE_REDUCER_EXPLAIN_REWRITES_H

#include "oracles/Detector.h"
#include "reducer/explain/Explanation.h"

namespace trireduce {

/// Names the rewrite that was running when `testCase` ended in `failure`, or
/// for a wrong result or invalid IR the first whose effect is bad. If there is
/// none, a `Rejection` says why.
Expected<Rewrite> findRewrite(const TestCase &testCase, const Failure &failure,
                              const OracleKind &oracle,
                              const DetectorContext &context);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_EXPLAIN_REWRITES_H
