#ifndef TRI_REDUCE_REDUCER_IR_LENGTHEN_H
#define TRI_REDUCE_REDUCER_IR_LENGTHEN_H

#include "pipeline/ir/Module.h"

namespace trireduce {

/// Returns variants of `module`, shortest first, in which its most repeated
/// kind of op occurs more often. Returns no variants if nothing repeats.
///
/// Many hangs come from a cost that grows with the length of a chain of ops,
/// and the search shortens that chain until it barely exceeds a trial's time
/// limit. Adding a few ops back is much faster than searching again with a
/// longer limit.
std::vector<ir::Module> lengthened(const ir::Module &module);

/// Returns the name of the op that `lengthened` repeats, or "".
std::string chainedOpOf(const ir::Module &module);

/// Returns how many operands of ops called `name` come from such ops.
size_t countLinks(const ir::Module &module, llvm::StringRef name);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_IR_LENGTHEN_H
