#ifndef TRI_REDUCE_REDUCER_IR_CHAINSEARCH_H
#define TRI_REDUCE_REDUCER_IR_CHAINSEARCH_H

#include "reducer/ir/Candidate.h"
#include "reducer/search/Trials.h"

namespace trireduce {

/// Runs the search from a candidate, with this as its `IrDomain::veto`.
using SearchWithVeto = llvm::function_ref<Candidate(
    Candidate, std::function<std::string(const Candidate &)>)>;

/// Reduces a hang, and returns whether nothing is left to try on `best`.
///
/// A cost that explodes with a chain of ops is soon cut down to the time limit,
/// and there any edit at all tips it under, slowly. So once near misses begin,
/// the chain gets some links back, and is left alone while the rest is reduced.
bool searchBesideChain(Candidate &best, const Trials &trials,
                       SearchWithVeto search);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_CHAINSEARCH_H
