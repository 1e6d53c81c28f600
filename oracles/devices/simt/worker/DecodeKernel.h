#ifndef TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODEKERNEL_H
#define TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODEKERNEL_H

#include "oracles/devices/simt/emulator/Tables.h"

namespace llvm {
class Module;
} // namespace llvm

namespace trireduce::simt {

/// Decodes the kernel that the emitter's request names, after inlining all that
/// it calls. It throws a `Refusal` for anything unknown, whether or not a
/// launch gets there.
Code decodeKernel(llvm::Module &module, const Vendor &vendor, Emitter &emitter);

} // namespace trireduce::simt

#endif // TRI_REDUCE_ORACLES_DEVICES_SIMT_WORKER_DECODEKERNEL_H
