#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REGIONS_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REGIONS_H

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {

/// Lowers a region of any number of blocks in place. Its arguments must have
/// been set. Whichever terminator leaves it copies its operands to `results`.
void lowerRegion(Lowering &l, const ir::Region &region, ArrayRef<Slot> results);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_REGIONS_H
