#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H

#include "oracles/devices/Abi.h"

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

/// An access of global memory, which the runtime carries out for a whole tile.
struct TileAccess {
  abi::AccessKind kind = abi::AccessKind::Load;
  /// The type of the elements, their size in bytes, and how many there are.
  std::string type;
  unsigned width = 1;
  int64_t lanes = 1;
  /// For an atomic access, its ordering, and whether its result is used.
  bool acquires = false, releases = false, isResultUsed = false;
  /// Whether one cell serves as the mask, or as the operand, of every lane.
  bool isMaskScalar = false, isOperandScalar = false;
  uint32_t site = 0;
};

/// A kernel in upstream MLIR. Its function `kernel` runs one program instance,
/// given a frame of `abi::Cell`s that starts with the arguments.
struct HostKernel {
  std::string mlir;
  int64_t cells = 0;
  std::vector<Site> sites;
  std::vector<TileAccess> accesses;
  /// How many blocks report to `triReach` that they run.
  int64_t blocks = 0;
  /// Whether an op may leave its elements in any order.
  bool reorders = false;
};

} // namespace trireduce::compiler

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_COMPILER_HOSTKERNEL_H
