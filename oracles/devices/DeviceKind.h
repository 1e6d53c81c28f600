#ifndef TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H
#define TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace trireduce {

enum class DeviceKind {
  Cpu,
  Cuda,
  Hip,
  /// The emulator of lowered code. As the second kind, it also runs what LLVM's
  /// optimizer makes of that code.
  Simt,
  SimtOptimized,
};

inline constexpr std::array<DeviceKind, 5> allDeviceKinds = {
    DeviceKind::Cpu, DeviceKind::Cuda, DeviceKind::Hip, DeviceKind::Simt,
    DeviceKind::SimtOptimized};

/// Returns the value of `--device`. A GPU's targets start with its name.
inline llvm::StringRef nameOf(DeviceKind kind) {
  constexpr std::array<llvm::StringRef, 5> names = {"cpu", "cuda", "hip",
                                                    "simt", "simt-o3"};
  return names[static_cast<size_t>(kind)];
}

inline std::optional<DeviceKind> deviceNamed(llvm::StringRef name) {
  for (DeviceKind kind : allDeviceKinds)
    if (nameOf(kind) == name)
      return kind;
  return std::nullopt;
}

inline bool isEmulator(DeviceKind kind) {
  return kind == DeviceKind::Simt || kind == DeviceKind::SimtOptimized;
}

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_DEVICEKIND_H
