/// While a kernel is edited, its launch is written into it as attributes. They
/// follow the arguments through every edit of the signature, and the moves
/// reduce them as they do any other. No oracle sees them.

#ifndef TRI_REDUCE_REDUCER_IR_LAUNCHTAGS_H
#define TRI_REDUCE_REDUCER_IR_LAUNCHTAGS_H

#include "pipeline/Launch.h"
#include "pipeline/ir/Module.h"

namespace trireduce::tags {

/// This one is on the module, as `array<i32: x, y, z>`.
constexpr StringRef grid = "tri.grid";
/// These are on an argument: a number, or the index of an array in the original
/// launch.
constexpr StringRef value = "tri.value", buffer = "tri.buffer";

void add(ir::Module &module, const Launch &launch);
bool areIn(const ir::Module &module);
/// Returns the launch that the tags describe, with a seeded value for each
/// argument that has none. Returns nothing if no kernel can be launched.
std::optional<Launch> read(const ir::Module &module, const Launch &original);
void remove(ir::Module &module);

} // namespace trireduce::tags

#endif // TRI_REDUCE_REDUCER_IR_LAUNCHTAGS_H
