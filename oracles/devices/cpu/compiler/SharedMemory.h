/// Reads of shared and tensor memory that the lowerings of several files need.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_SHAREDMEMORY_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_SHAREDMEMORY_H

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {

/// Returns a tensor of what `value` holds or shows. Unlike
/// `Lowering::contentsOf`, it also reads a reshaped view that has no strides.
Slot shownBy(Lowering &l, ir::ValueId value);

/// Returns the scales of a block-scaled product that `value` holds or shows, as
/// a tensor of `rows` rows.
Slot scalesIn(Lowering &l, ir::ValueId value, int64_t rows);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_SHAREDMEMORY_H
