/// What is observed of single threads while lowered code is emulated.

#ifndef TRI_REDUCE_ORACLES_DEVICES_THREADEVENT_H
#define TRI_REDUCE_ORACLES_DEVICES_THREADEVENT_H

#include "support/Json.h"

namespace trireduce {

/// Something that one thread did.
struct ThreadEvent {
  void mapJson(auto &map) {
    map.required("op", op);
    map.required("location", location);
    map.required("program", program);
    map.required("detail", detail);
  }

  /// The op of the TTGIR whose lowering did it, and its source line.
  std::string op, location;
  /// The three ids of the block.
  std::vector<int64_t> program;
  /// A phrase that names the block, the warp and the lane.
  std::string detail;
};

/// One element of the result of a probed op, in one program instance.
struct ProbeRecord {
  /// More than this many are dropped.
  static constexpr size_t maxCount = 1 << 22;
  /// On the CPU, the probe of site N is a `tt.print` with this prefix and N.
  static constexpr StringRef printPrefix = "tri_probe ";

  uint32_t site = 0;
  /// How often the op had been executed before.
  uint32_t occurrence = 0;
  uint32_t index = 0;
  /// The thread that holds the element. It is 0 on the CPU.
  uint32_t thread = 0;
  uint64_t bits = 0;
};

/// Returns a phrase such as "warp 1, lane 3".
inline std::string describeThread(int64_t thread, int64_t warpSize) {
  return "warp " + std::to_string(thread / warpSize) + ", lane " +
         std::to_string(thread % warpSize);
}

/// Returns a phrase such as "program (2, 0, 0)".
inline std::string describeProgram(ArrayRef<int64_t> id) {
  return "program (" + std::to_string(id[0]) + ", " + std::to_string(id[1]) +
         ", " + std::to_string(id[2]) + ")";
}

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_THREADEVENT_H
