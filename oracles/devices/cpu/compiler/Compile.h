#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H

#include "oracles/devices/cpu/compiler/HostKernel.h"
#include "pipeline/ir/Module.h"
#include "support/Error.h"

namespace trireduce::compiler {

/// Lowers verified TTIR or TTGIR. An op or a type that it does not know is an
/// error that names it: nothing is skipped or guessed. Only the CPU worker
/// calls this, since IR that no front end writes could crash it.
Expected<HostKernel> lowerToHost(const ir::Module &module);

/// Returns the names of the ops that `lowerToHost` takes, in order.
std::vector<std::string> supportedOps();

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H
