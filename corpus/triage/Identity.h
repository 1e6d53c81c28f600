/// Decides which bucket of a store a replayed failure belongs in.

#ifndef TRI_REDUCE_CORPUS_TRIAGE_IDENTITY_H
#define TRI_REDUCE_CORPUS_TRIAGE_IDENTITY_H

#include "oracles/diagnosis/Diagnosis.h"
#include "reducer/ir/Reduction.h"

namespace trireduce {

/// Returns whether many bugs fail in this way, so that only the reduced form
/// can tell which one it is.
bool isGeneric(const Failure &failure);

/// Returns the bucket of a failure that is only logged. That is the bucket of
/// its log, split by its distinction.
std::string bucketOf(const Problem &logged);

/// Returns the bucket of a generic failure. That is the bucket of its log,
/// split by the passes that remain and by the function that failed, or failing
/// that by the control flow.
std::string bucketOf(const Failure &failure, const Reduction &reduction);

/// Returns a hash that is equal for reductions with the same passes and the
/// same ops, whatever their types. Generic buckets of one form are one bug that
/// shows in two ways.
std::string reducedFormHash(const Reduction &reduction);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_TRIAGE_IDENTITY_H
