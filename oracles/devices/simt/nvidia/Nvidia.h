#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_NVIDIA_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_NVIDIA_H

#include "oracles/devices/simt/emulator/Tables.h"

namespace trireduce::simt {

/// Returns NVVM's intrinsics and the instructions of PTX, for sm_80 to sm_90.
const Vendor &nvidia();

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_NVIDIA_NVIDIA_H
