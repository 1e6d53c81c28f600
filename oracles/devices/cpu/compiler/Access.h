/// Lowering of global memory accesses, independent of how an op computes its
/// addresses.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {

/// The mask bit and the address for one element of a memory access.
struct Lane {
  Val isOn;
  Element address;
};

/// Computes the lane for one element of the accessed tensor, given the
/// element's coordinates (`point`) and its row-major index (`position`).
using Lanes = std::function<Lane(ArrayRef<Val> point, const Val &position)>;

/// Emits a load into `result`. A masked-off lane gets its value from `other`,
/// or a 0 tainted as `MaskedLane` if `other` is null.
void loadLanes(Lowering &l, const Slot &result, const Lanes &lanes,
               const Slot *other);
void storeLanes(Lowering &l, const Slot &value, const Lanes &lanes);
/// Emits a relaxed atomic read-modify-write. `combine` names an arith op, or is
/// empty for an exchange. The old values go to `result`, which may be null.
void updateLanes(Lowering &l, const Slot *result, const Slot &value,
                 const Lanes &lanes, StringRef combine);

/// Returns the address `base` advanced by `offset` elements of `type`.
Element offsetBy(Lowering &l, const Element &base, const Element &offset,
                 StringRef type);

/// These lower `tt.load` and `tt.store` through a block pointer.
void loadBlock(Lowering &l, const Op &op);
void storeBlock(Lowering &l, const Op &op);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H
