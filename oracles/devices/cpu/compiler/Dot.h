#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DOT_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DOT_H

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {

/// Emits `result = a * b + c`. `a` and `b` may be in shared memory, and `c` is
/// added only if `usesC` is null or true. With `isTf32`, a varied run cuts f32
/// factors as tensor cores do.
void emitDot(Lowering &l, const Slot &result, const Slot &a, const Slot &b,
             const Slot &c, const Slot *usesC, bool isTf32);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_DOT_H
