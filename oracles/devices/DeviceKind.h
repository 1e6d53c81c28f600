#ifndef TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H
#define TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H

#include "llvm/ADT/StringRef.h"

#include <array>

namespace trireduce {

enum class DeviceKind { Cpu, Cuda, Hip };

inline constexpr std::array<DeviceKind, 3> allDeviceKinds = {
    DeviceKind::Cpu, DeviceKind::Cuda, DeviceKind::Hip};

/// Returns "cpu", "cuda" or "hip". A GPU's targets start with its name.
inline llvm::StringRef nameOf(DeviceKind kind) {
  constexpr std::array<llvm::StringRef, 3> names = {"cpu", "cuda", "hip"};
  return names[static_cast<size_t>(kind)];
}

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H
