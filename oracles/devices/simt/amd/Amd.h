#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_AMD_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_AMD_H

#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt {

/// Returns AMDGPU's intrinsics and a few of its instructions, for gfx90a,
/// gfx942, gfx950 and gfx11.
const Vendor &amd();

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_AMD_AMD_H
