#ifndef TRI_REDUCE_REDUCER_IR_LENGTHEN_H
#define TRI_REDUCE_REDUCER_IR_LENGTHEN_H

#include "pipeline/ir/Module.h"

namespace trireduce {

/// Variants of `module` in which its most repeated kind of op occurs more
/// often, the shortest first. None if nothing repeats.
///
/// Many hangs are a cost that grows with a chain of ops, and the search cuts
/// that chain until it barely outlasts a trial. Adding a few links is much
/// faster than searching again under a longer limit.
std::vector<ir::Module> lengthened(const ir::Module &module);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_LENGTHEN_H
