#ifndef TRI_REDUCE_ORACLES_RUN_FIRSTWRONGOP_H
#define TRI_REDUCE_ORACLES_RUN_FIRSTWRONGOP_H

#include "oracles/devices/simt/Emulator.h"

namespace trireduce {

/// Finds the first op of the TTGIR `layouts` whose result, in some lane of the
/// program instance `id`, is not what the CPU computes for it. Returns nothing
/// if there is none, or if the kernel cannot be run with its values recorded.
Expected<std::optional<ThreadEvent>>
findFirstWrongOp(Emulator &emulator, Device &cpu, const Program &layouts,
                 const Launch &launch, RunSettings settings,
                 std::vector<int64_t> id);

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_RUN_FIRSTWRONGOP_H
