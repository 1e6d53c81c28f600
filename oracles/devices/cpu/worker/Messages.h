/// What the CPU device and its worker send each other.

#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H

#include "oracles/devices/LentMemory.h"
#include "oracles/devices/Packet.h"
#include "oracles/devices/RunEvent.h"

#include <map>

namespace trireduce {

/// Memory that a kernel may access.
struct CpuBuffer {
  void mapJson(auto &map) {
    extent.mapJson(map);
    map.required("seeded_type", seededType);
    map.required("seed", seed);
  }

  /// Its size and its place count only in lent memory.
  LentStorage extent;
  /// If the type is not empty, the buffer grows from the seed.
  std::string seededType;
  uint64_t seed = 0;
};

struct CpuArgument {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("buffer", buffer);
    map.required("offset", offset);
  }

  std::string name;
  /// The buffer that it points into, if any, and its offset there in bytes.
  std::optional<int64_t> buffer;
  int64_t offset = 0;
};

/// The first blob is the program in generic form. For a kernel, a blob with the
/// bytes of each buffer follows, which is empty for one that is lent or seeded.
struct CpuRequest {
  void mapJson(auto &map) {
    map.required("is_kernel", isKernel);
    map.required("variations", variations);
    map.required("max_steps", maxSteps);
    map.required("grid", grid);
    map.required("argument_cells", argumentCells);
    map.required("arguments", arguments);
    map.required("buffers", buffers);
    map.required("lent_path", lentPath);
    map.required("plane", plane);
    map.required("finds_races", findsRaces);
    map.required("probed_program", probedProgram);
  }

  bool isKernel = false;
  /// The `Variation` of each run. Only a reference has several.
  std::vector<int64_t> variations;
  int64_t maxSteps = 0;
  std::vector<int64_t> grid;
  /// The cells with which the kernel's frame starts.
  std::vector<int64_t> argumentCells;
  std::vector<CpuArgument> arguments;
  std::vector<CpuBuffer> buffers;
  /// The file of `LentMemory`, if any, and the plane that the run writes.
  std::string lentPath;
  int64_t plane = 0;
  bool findsRaces = true;
  /// If it names a program instance, the `ProbeRecord`s of that take the place
  /// of what a run prints.
  std::vector<int64_t> probedProgram;
};

/// What the worker asks of `LentMemory` during a run. The answer to `find` is a
/// `LentStorage`, which is empty if there is none.
struct CpuQuestion {
  void mapJson(auto &map) {
    map.optional("find", find);
    map.optional("fetch", fetch);
  }

  std::optional<int64_t> find;
  /// Its place and its size name the bytes.
  std::optional<LentStorage> fetch;
};

/// The kind of the fault that ends a run which has taken too many steps, or in
/// which all threads wait.
constexpr StringRef endlessRun = "endless";

/// The blobs are, for each run, its buffers and then what it printed.
struct CpuReply {
  void mapJson(auto &map) {
    map.required("refusal", refusal);
    map.required("steps", steps);
    map.required("reached", reached);
    map.required("undefined", undefined);
    map.required("fault", fault);
    map.required("ran_to_end", ranToEnd);
    map.required("activity", activity);
  }

  /// Says why the program cannot be compiled. It is empty if the program ran.
  std::string refusal;
  int64_t steps = 0;
  /// For each buffer, the end of the last byte that was accessed.
  std::vector<int64_t> reached;
  /// The first instance of each kind of undefined behaviour.
  std::map<std::string, RunEvent> undefined;
  std::optional<RunEvent> fault;
  /// In lent memory, a run outlives a load out of bounds that nothing uses.
  bool ranToEnd = false;
  KernelActivity activity;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_MESSAGES_H
