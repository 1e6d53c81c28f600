/// The steps in which warps wait for each other, or for their asynchronous
/// operations.

#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SYNCHRONIZATION_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SYNCHRONIZATION_H

#include "oracles/devices/simt/emulator/Emitter.h"

namespace trireduce::simt {

/// Lets each warp arrive at the barrier `number`, and with `waits`, wait until
/// `threads` have. By default, those are all threads of the block.
void barrier(Emitter &emitter, Reg number, std::optional<Reg> threads = {},
             bool waits = true);

/// These act for each warp, as their namesakes in `Ordering` do.
void commitGroup(Emitter &emitter, Queue queue);
void waitForGroups(Emitter &emitter, Queue queue, size_t left);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_EMULATOR_SYNCHRONIZATION_H
