#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ALLOCATION_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ALLOCATION_H

#include "oracles/devices/simt/emulator/Code.h"

namespace trireduce::simt {

/// Takes code as `Emitter::finish` returns it. Drops the steps whose results
/// are unused, and lets registers that are never live together share a slot,
/// so that the register file stays in the host's caches.
void allocateRegisters(Code &code);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_ALLOCATION_H
