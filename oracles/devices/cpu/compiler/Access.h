/// Reading and writing global memory, however an op finds its addresses.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H

#include "oracles/devices/cpu/compiler/Lowering.h"

namespace trireduce::compiler {

struct Lane {
  Val isOn;
  Element address;
};

/// The lane at a point of the accessed tensor, which has this position.
using Lanes = std::function<Lane(ArrayRef<Val> point, const Val &position)>;

/// A lane that is off gets `other`, or an undefined 0.
void loadLanes(Lowering &l, const Slot &result, const Lanes &lanes,
               const Slot *other);
void storeLanes(Lowering &l, const Slot &value, const Lanes &lanes);
/// `combine` is an arith op, or empty to exchange. `result` may be null.
void updateLanes(Lowering &l, const Slot *result, const Slot &value,
                 const Lanes &lanes, StringRef combine);

/// `base` plus `offset` elements of `type`.
Element offsetBy(Lowering &l, const Element &base, const Element &offset,
                 StringRef type);

/// `tt.load` and `tt.store`, for a block pointer.
void loadBlock(Lowering &l, const Op &op);
void storeBlock(Lowering &l, const Op &op);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_ACCESS_H
