/// The decoders that the rows of Amd.cpp name. Each takes the groups of its
/// row's pattern. The meanings are those of AMD's ISA guides and of LLVM's
/// AMDGPU back end, and have not been compared with hardware.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_ROWS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_ROWS_H

#include "oracles/devices/simt/emulator/Floats.h"
#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt::gcn {

// Lanes.cpp

Regs updateDpp(const Call &call);
Regs swizzle(const Call &call);
Regs pullFromLanes(const Call &call);
Regs pushToLanes(const Call &call);
Regs permuteRows(const Call &call);
Regs swapRows(const Call &call);
Regs readLane(const Call &call);
Regs countLowerLanes(const Call &call);

// Memory.cpp

Regs makeResource(const Call &call);
Regs loadFromBuffer(const Call &call);
Regs storeToBuffer(const Call &call);
Regs atomicOnBuffer(const Call &call);
Regs copyBufferToLds(const Call &call);
Regs copyGlobalToLds(const Call &call);
Regs waitForCounters(const Call &call);
Regs readTransposed(const Call &call);

// Runtime.cpp

Regs pointToLaunch(const Call &call);
Regs appendToMessage(const Call &call);

// Arithmetic.cpp

/// Returns the format of "fp8", "bf8" or "fp4", which depends on the target.
const Format &formatNamed(const Machine &machine, StringRef name);
/// Returns a byte of the format E8M0 as an f32.
Reg decodeScale(Emitter &emitter, Reg byte);
/// Sets the field of the MODE register that the immediate `field` names.
void setMode(Emitter &emitter, uint64_t field, Reg value);
/// Converts to f16, as the MODE register says to round and to overflow.
Reg convertByMode(Emitter &emitter, Reg value);
/// Converts f32s to the format `name`, as that register says to overflow.
Regs narrow(Emitter &emitter, ArrayRef<Reg> values, StringRef name);
/// Returns the pair of numbers with this index in `word`, as f32s.
Regs widen(Emitter &emitter, Reg word, size_t pair, StringRef name);

Regs packNarrow(const Call &call);
Regs packScaled(const Call &call);
Regs unpackScaled(const Call &call);
Regs approximate(const Call &call);
Regs median(const Call &call);
Regs permuteBytes(const Call &call);
Regs dotOfFloats(const Call &call);
Regs dotOfBytes(const Call &call);

// MatrixCores.cpp

Regs multiplyMfma(const Call &call);
Regs multiplyScaledMfma(const Call &call);
Regs multiplyWmma(const Call &call);

} // namespace trireduce::simt::gcn

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_ROWS_H
