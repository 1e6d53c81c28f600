/// What the CPU device and its worker send each other.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H

#include "oracles/devices/Packet.h"

#include <map>

namespace trireduce {

/// The first blob is the program in generic form. For a kernel, a blob with the
/// bytes of each argument follows, which is empty unless it is an array.
struct CpuRequest {
  void mapJson(auto &map) {
    map.required("is_kernel", isKernel);
    map.required("is_reference", isReference);
    map.required("max_steps", maxSteps);
    map.required("grid", grid);
    map.required("argument_cells", argumentCells);
    map.required("element_types", elementTypes);
    map.required("seeds", seeds);
  }

  bool isKernel = false;
  /// A reference gets a varied run after the plain one.
  bool isReference = false;
  int64_t maxSteps = 0;
  std::vector<int64_t> grid;
  /// The cells with which the kernel's frame starts.
  std::vector<int64_t> argumentCells;
  /// For each argument, the type of its buffer. It is empty for a scalar.
  std::vector<std::string> elementTypes;
  /// For each argument, the seed from which its buffer grows, or -1.
  std::vector<int64_t> seeds;
};

/// A fault, or an instance of undefined behaviour.
struct RunEvent {
  void mapJson(auto &map) {
    map.required("kind", kind);
    map.required("detail", detail);
    map.required("op", op);
    map.required("location", location);
  }

  std::string kind, detail;
  /// The op of the kernel and its source line. Each is empty if it is unknown.
  std::string op, location;
};

/// The kind of the fault that ends a run which has taken too many steps.
constexpr StringRef endlessRun = "endless";

/// The blobs are, for each run, its buffers and then what it printed.
struct CpuReply {
  void mapJson(auto &map) {
    map.required("refusal", refusal);
    map.required("steps", steps);
    map.required("reached", reached);
    map.required("undefined", undefined);
    map.required("fault", fault);
  }

  /// Says why the program cannot be compiled. It is empty if the program ran.
  std::string refusal;
  int64_t steps = 0;
  /// For each argument, the end of the last byte that was accessed.
  std::vector<int64_t> reached;
  /// The first instance of each kind of undefined behaviour.
  std::map<std::string, RunEvent> undefined;
  std::optional<RunEvent> fault;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H
