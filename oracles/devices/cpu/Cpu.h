#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H

#include "oracles/devices/Device.h"

#include <memory>

namespace trireduce {

/// Opens the CPU as a device. It is the reference for all others.
Expected<std::unique_ptr<Device>> openCpu();

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_CPU_H
