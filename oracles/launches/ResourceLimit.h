#ifndef TRI_REDUCE_ORACLES_LAUNCHES_RESOURCELIMIT_H
#define TRI_REDUCE_ORACLES_LAUNCHES_RESOURCELIMIT_H

#include "oracles/failure/Failure.h"

namespace trireduce {

/// A limit of the GPU that a kernel has run into.
struct ResourceLimit {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("needed", needed);
    map.required("limit", limit);
  }

  Failure asFailure() const {
    return {.kind = Failure::Kind::OutOfResources,
            .message = name,
            .detail = "it needs " + std::to_string(needed) + ", of " +
                      std::to_string(limit)};
  }

  /// It is the word of Triton's `OutOfResources`, such as "shared memory".
  std::string name;
  int64_t needed = 0, limit = 0;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_RESOURCELIMIT_H
