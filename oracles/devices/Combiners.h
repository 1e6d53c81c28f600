#ifndef TRI_REDUCE_ORACLES_DEVICES_COMBINERS_H
#define TRI_REDUCE_ORACLES_DEVICES_COMBINERS_H

#include "pipeline/ir/Module.h"

#include <set>

namespace trireduce {

/// Returns a hash of what each combiner of the ops named `opName` computes,
/// unless it is *plain*: each result is a sum, a product, an extreme or a
/// bitwise op of just its two operands.
///
/// The lowering takes a combiner to be associative and, for a reduction,
/// commutative. One that is not plain may be so only up to rounding or ties,
/// and an edit of it may not be so at all. The hash leaves out types, unused
/// ops, and whether calls are inlined.
std::set<size_t> findIntricateCombiners(const ir::Module &module,
                                        StringRef opName);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_COMBINERS_H
