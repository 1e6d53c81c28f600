/// A launch, written into a kernel as attributes. They follow the arguments
/// through every edit of the signature, and the moves reduce them as they do
/// any other. An argument that has none gets a seeded value.

#ifndef TRI_REDUCE_ORACLES_RUN_TAGS_H
#define TRI_REDUCE_ORACLES_RUN_TAGS_H

#include "oracles/devices/Launch.h"

namespace trireduce::tags {

/// On the module: `array<i32: x, y, z>`.
constexpr StringRef grid = "tri.grid";
/// On an argument: a number, or the index of an array in the original launch.
constexpr StringRef value = "tri.value", buffer = "tri.buffer";

void add(ir::Module &module, const Launch &launch);
bool areIn(const ir::Module &module);
Launch read(const ir::Module &module, ArrayRef<Parameter> parameters,
            const Launch &original);
void remove(ir::Module &module);

} // namespace trireduce::tags

#endif // TRI_REDUCE_ORACLES_RUN_TAGS_H
