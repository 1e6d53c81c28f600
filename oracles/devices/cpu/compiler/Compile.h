#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H

#include "oracles/devices/Type.h"
#include "pipeline/ir/Module.h"
#include "support/Error.h"

namespace trireduce::compiler {

/// An op that the runtime may have to name.
struct Site {
  std::string op;
  /// "kernel.py:12", if the op has a location.
  std::string location;
  /// The message of an assertion, or the prefix of a print.
  std::string text;
};

/// A kernel in upstream MLIR. Its function `kernel` runs one program instance,
/// given a frame of `abi::Cell`s that starts with the arguments.
struct HostKernel {
  std::string mlir;
  int64_t cells = 0;
  std::vector<Site> sites;
};

/// The first public `tt.func`. Null if there is none.
ir::OpId kernelOf(const ir::Module &module);

/// Lowers verified TTIR or TTGIR. An op or a type that it does not know is an
/// error of exit code `Missing`, by name: nothing is skipped or guessed.
Expected<HostKernel> lowerToHost(const ir::Module &module);

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_COMPILE_H
