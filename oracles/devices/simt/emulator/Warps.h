/// The steps in which the lanes of a warp work together.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_WARPS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_WARPS_H

#include "oracles/devices/simt/emulator/Integers.h"

namespace trireduce::simt {

/// A lane that no warp has.
constexpr uint32_t noLane = UINT32_MAX;

/// Gives each thread the `value` of the lane `source` of its warp. It gets its
/// own `fallback` if there is no such lane, or if that is inactive. With no
/// fallback, inactive lanes are read too, and `source` wraps around.
Reg readLanes(Emitter &emitter, Reg value, Reg source,
              std::optional<Reg> fallback = std::nullopt);

/// Returns a register with a function of each thread's lane. `name` is as for
/// `Emitter::perThread`.
Reg perLane(Emitter &emitter, const Twine &name, auto function) {
  return emitter.perThread(
      name, [=, size = static_cast<unsigned>(emitter.machine.warpSize)](
                unsigned thread) { return function(thread % size); });
}

/// Returns the mask of the active lanes of the warp in which `predicate` holds.
Reg ballot(Emitter &emitter, Reg predicate);

/// Returns the lowest active lane of each thread's warp.
Reg firstActiveLane(Emitter &emitter);

/// Ends the run if a warp gets here without all its lanes. `what` names the
/// instruction.
void requireWholeWarps(Emitter &emitter, StringRef what);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_WARPS_H
