#ifndef TRI_REDUCE_ORACLES_DEVICES_RUNEVENT_H
#define TRI_REDUCE_ORACLES_DEVICES_RUNEVENT_H

/// What the CPU runtime observes of a run.

#include "support/Json.h"

namespace trireduce {

/// A fault, or an instance of undefined behaviour.
struct RunEvent {
  void mapJson(auto &map) {
    map.required("kind", kind);
    map.required("detail", detail);
    map.required("op", op);
    map.required("location", location);
    map.required("program", program);
    map.required("argument", argument);
    map.required("offset", offset);
  }

  std::string kind, detail;
  /// The op of the kernel and its source line. Each is empty if it is unknown.
  std::string op, location;
  /// The three ids of the program instance. It is empty for a `main`.
  std::vector<int64_t> program;
  /// For an access, the argument that led to it, and its distance in bytes from
  /// the start of the tensor.
  std::optional<int64_t> argument, offset;
};

/// Bytes of a buffer among which a run stored elements of one type.
struct WrittenRange {
  void mapJson(auto &map) {
    map.required("buffer", buffer);
    map.required("offset", offset);
    map.required("size", size);
    map.required("type", type);
  }

  int64_t buffer = 0;
  /// In memory that a program lends, it counts from the start of the plane.
  int64_t offset = 0, size = 0;
  std::string type;
};

/// What a run of a kernel did, beside computing its results.
struct KernelActivity {
  void mapJson(auto &map) {
    map.required("written", written);
    map.required("reached_blocks", reachedBlocks);
    map.required("changes_memory", changesMemory);
    map.required("has_free_order", hasFreeOrder);
    map.required("instances_meet", instancesMeet);
    map.required("overwrite", overwrite);
  }

  std::vector<WrittenRange> written;
  /// For each loop body, branch arm and block, 1 if it ran and otherwise 0.
  std::vector<int> reachedBlocks;
  bool changesMemory = false;
  /// It depends on an order that a GPU may choose: that of atomics whose
  /// results it uses, or that of a reshape which may reorder.
  bool hasFreeOrder = false;
  /// Two program instances accessed one address, and not both by atomics, or an
  /// atomic followed a store. A run in reverse order may then show a race that
  /// this one does not.
  bool instancesMeet = false;
  /// The first store that changed what another instance had loaded, unordered.
  std::optional<RunEvent> overwrite;
};

/// How a run departs from the plain one.
enum class Variation {
  None,
  /// These two also reverse program instances, the lanes of atomics, reductions
  /// and what else may be reordered, and use tf32 where a dot allows it.
  RoundUp,
  RoundDown,
  /// Only the order of program instances is reversed.
  Reversed,
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_RUNEVENT_H
