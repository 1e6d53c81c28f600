#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H

#include <cstdint>
#include <string>
#include <vector>

namespace trireduce::compiler {

/// An op that the runtime may have to name.
struct Site {
  std::string op;
  /// The source line, such as "kernel.py:12", if the op has a location.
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

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H
