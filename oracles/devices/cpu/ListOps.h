#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_LISTOPS_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_LISTOPS_H

#include "oracles/devices/cpu/worker/OpList.h"
#include "support/Error.h"

namespace trireduce {

/// Asks the CPU worker which ops it knows, since only it links the compiler.
Expected<OpList> askForOpList();

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_LISTOPS_H
