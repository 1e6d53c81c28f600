#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTRINSICS_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTRINSICS_H

#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt {

/// Returns LLVM's own intrinsics, and the functions of instrumented kernels.
const CallTable &commonIntrinsics();

/// A row for the functions of DeviceLibrary.h, under their own names.
Regs decodeLibraryCall(const Call &call);

/// A row for functions that change nothing that the emulator models.
inline Regs ignoreCall(const Call & /*call*/) { return {}; }

/// Ends the run as a failed assertion, or as a trap if no text was written for
/// one.
void trap(Emitter &emitter);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_INTRINSICS_H
