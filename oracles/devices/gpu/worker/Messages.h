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
    map.optional("global_scratch_size", globalScratchBytes);
    map.optional("profile_scratch_size", profileScratchBytes);
  }

  std::string name;
  int64_t sharedBytes = 0, warps = 0, warpSize = 0, ctas = 1;
  int64_t globalScratchBytes = 0, profileScratchBytes = 0;
};

/// The blobs are the kernel's binary, and then the bytes of each argument. A
/// request with no blobs asks for a description of the GPU.
struct GpuRequest {
  void mapJson(auto &map) {
    map.required("kernel", kernel);
    map.required("grid", grid);
    map.required("argument_kinds", argumentKinds);
  }

  KernelBinary kernel;
  std::vector<int64_t> grid;
  /// For each argument, "buffer", "scalar", or "address" for a pointer that is
  /// given as a number.
  std::vector<std::string> argumentKinds;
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
