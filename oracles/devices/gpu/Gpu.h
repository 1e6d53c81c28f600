#ifndef TRI_REDUCE_ORACLES_DEVICES_GPU_GPU_H
#define TRI_REDUCE_ORACLES_DEVICES_GPU_GPU_H

#include "oracles/devices/Device.h"
#include "oracles/devices/DeviceKind.h"

#include <memory>

namespace trireduce {

struct GpuInfo {
  DeviceKind kind;
  /// Such as "NVIDIA H100", and "cuda:90".
  std::string name, target;
  /// The vendor's library among an interpreter's packages, if there is one.
  std::string library;
};

/// Looks for a GPU of this kind. The error says what is missing. The packages
/// of `python`, if that is given, may bring the vendor's library.
Expected<GpuInfo> findGpu(DeviceKind kind, StringRef python = "");

/// Opens that GPU as a device, for which `triton` compiles.
std::unique_ptr<Device> openGpu(Compiler &triton, const GpuInfo &gpu);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_GPU_GPU_H
