/// What the GPU device and `tri-reduce-launch` send each other.

#ifndef TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_MESSAGES_H
#define TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_MESSAGES_H

#include "oracles/devices/Packet.h"

namespace trireduce {

/// The metadata that Triton gives a compiled kernel, under its own names. The
/// one blob is the kernel's binary.
struct KernelBinary {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("shared", sharedBytes);
    map.required("num_warps", warps);
    map.required("warp_size", warpSize);
    // Not every release and back end has these.
    map.optional("num_ctas", ctas);
    map.optional("tmem_size", tensorMemoryColumns);
    map.optional("launch_cooperative_grid", isCooperative);
    map.optional("global_scratch_size", globalScratchBytes);
    map.optional("profile_scratch_size", profileScratchBytes);
  }

  std::string name;
  int64_t sharedBytes = 0, warps = 0, warpSize = 0, ctas = 1;
  int64_t globalScratchBytes = 0, profileScratchBytes = 0,
          tensorMemoryColumns = 0;
  bool isCooperative = false;
};

struct GpuArgument {
  void mapJson(auto &map) {
    map.required("buffer", buffer);
    map.required("bits", bits);
    map.required("is_pointer", isPointer);
  }

  /// The buffer that it points into, if any.
  std::optional<int64_t> buffer;
  /// Its offset in that buffer, or else its value.
  uint64_t bits = 0;
  bool isPointer = false;
};

struct GpuBuffer {
  void mapJson(auto &map) {
    map.required("exists", exists);
    map.required("address", address);
    map.required("may_be_table", mayBeTable);
  }

  bool exists = false;
  /// The address by which tables of pointers refer to it, if any do.
  std::optional<uint64_t> address;
  /// Whether its elements are integers of 64 bits.
  bool mayBeTable = false;
};

/// The blobs are the kernel's binary, and then the bytes of each buffer. A
/// request with no blobs asks for a description of the GPU.
struct GpuRequest {
  void mapJson(auto &map) {
    map.required("kernel", kernel);
    map.required("grid", grid);
    map.required("arguments", arguments);
    map.required("buffers", buffers);
  }

  KernelBinary kernel;
  std::vector<int64_t> grid;
  std::vector<GpuArgument> arguments;
  std::vector<GpuBuffer> buffers;
};

/// After a clean launch, the blobs are the buffers as the kernel left them.
struct GpuReply {
  void mapJson(auto &map) {
    map.required("missing", missing);
    map.required("name", name);
    map.required("target", target);
    map.required("fault", fault);
    map.required("detail", detail);
  }

  /// Says what is missing, if there is no usable GPU.
  std::string missing;
  /// These describe the GPU.
  std::string name, target;
  /// These are empty unless the launch went wrong.
  std::string fault, detail;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_DEVICES_GPU_WORKER_MESSAGES_H
