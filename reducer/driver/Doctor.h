#ifndef TRI_REDUCE_REDUCER_DRIVER_DOCTOR_H
#define TRI_REDUCE_REDUCER_DRIVER_DOCTOR_H

#include "pipeline/Compiler.h"

namespace trireduce {

/// A compiler or a device that was looked for.
struct Component {
  /// It is "builtin", "triton", "opt" or "device".
  std::string kind;
  std::string name, path;
  bool found = true;
  /// Says how to use it, or how to get it.
  std::string detail;
};

/// Starts each of `named`, and each compiler and GPU that can be found.
std::vector<Component> inspectMachine(ArrayRef<CompilerChoice> named);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_DOCTOR_H
