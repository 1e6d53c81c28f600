#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GRID_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GRID_H

#include "oracles/devices/simt/emulator/Block.h"

namespace trireduce::simt {

/// Runs every block of the request on `contents`, which has the bytes of its
/// regions. The outcome is that of running them in order, each until it ends or
/// only polls. Returns what stopped the run, if anything did.
std::optional<Stop> runGrid(const Request &request, const Code &code,
                            std::vector<std::string> &contents,
                            Observations &observations);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_GRID_H
