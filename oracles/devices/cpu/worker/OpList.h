#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_OPLIST_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_OPLIST_H

#include "support/Strings.h"

#include <map>

namespace trireduce {

/// The ops of kernels that the CPU compiler knows.
struct OpList {
  void mapJson(auto &map) {
    map.required("supported", supported);
    map.required("refused", refused);
  }

  /// The names are sorted. Some forms of these ops are still refused.
  std::vector<std::string> supported;
  /// Maps a name to the reason. A name that ends in `*` stands for all that
  /// start like it.
  std::map<std::string, std::string> refused;
};

/// With this argument, the CPU worker prints its `OpList` as JSON and exits.
constexpr llvm::StringLiteral listOpsArgument = "--list-ops";

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_OPLIST_H
