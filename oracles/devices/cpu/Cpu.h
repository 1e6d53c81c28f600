#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H

#include "oracles/devices/Device.h"

#include <memory>

namespace trireduce {

/// Opens the CPU as a device. It is the reference for all others. With
/// `keepsCode`, it spends memory on compiling no kernel twice.
Expected<std::unique_ptr<Device>> openCpu(bool keepsCode = false);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H
