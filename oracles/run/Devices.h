#ifndef TRI_REDUCE_ORACLES_RUN_DEVICES_H
#define TRI_REDUCE_ORACLES_RUN_DEVICES_H

#include "oracles/devices/Device.h"
#include "oracles/devices/gpu/Gpu.h"
#include "oracles/devices/simt/Emulator.h"
#include "support/Observer.h"

namespace trireduce {

/// The devices that a program is run on.
struct Devices {
  /// Opens the CPU, and the device of this kind if it is another.
  static Expected<Devices> open(DeviceKind kind, Compiler &compiler,
                                Observer &observer);

  /// Fails if `ir` was compiled for another kind of GPU.
  Error checkTarget(StringRef ir) const;

  /// Returns the device that runs lowered code, or null if there is only the
  /// CPU.
  Device *lowered() const { return gpu ? gpu.get() : emulator.get(); }

  std::unique_ptr<Device> cpu;
  std::unique_ptr<Emulator> emulator;
  /// These two are set only if a GPU was asked for.
  std::unique_ptr<Device> gpu;
  std::optional<GpuInfo> gpuInfo;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_DEVICES_H
