#ifndef TRI_REDUCE_ORACLES_LAUNCHES_MESSAGES_H
#define TRI_REDUCE_ORACLES_LAUNCHES_MESSAGES_H

/// What a captured program says of its launches. tri_capture/launches/ is the
/// other side.

#include "oracles/devices/LentMemory.h"
#include "oracles/launches/ResourceLimit.h"

namespace trireduce {

/// One parameter of the kernel's IR. A tuple or a descriptor has several.
struct ProgramArgument {
  void mapJson(auto &map) {
    map.required("name", name);
    map.optional("integer", integer);
    map.optional("float", real);
    map.optional("storage", storage);
    map.optional("offset", offset);
    map.optional("shape", shape);
    map.optional("strides", strides);
    map.optional("pads_with_nan", padsWithNan);
  }

  std::string name;
  /// One of these three is set. JSON has no infinity, so a float is text.
  std::optional<int64_t> integer, storage;
  std::optional<std::string> real;
  /// The offset counts bytes.
  int64_t offset = 0;
  std::vector<int64_t> shape, strides;
  bool padsWithNan = false;
};

/// A launch that a GPU refuses, or that does nothing.
struct LaunchMistake {
  void mapJson(auto &map) {
    map.required("message", message);
    map.required("argument", argument);
    map.required("location", location);
    map.required("raised", raised);
    map.required("is_tuning", isTuning);
    map.optional("resource", resource);
  }

  std::string message, argument, location;
  /// The text of the exception that it led to, if any.
  std::string raised;
  /// An autotuner made it, and so expects some to fail.
  bool isTuning = false;
  /// It is set if the kernel is too large for the GPU.
  std::optional<ResourceLimit> resource;
};

/// The request with which a process starts each exchange.
struct ProgramRequest {
  void mapJson(auto &map) {
    map.required("op", op);
    map.required("test", test);
    map.optional("kernel", kernel);
    map.optional("hash", hash);
    map.optional("grid", grid);
    map.optional("on_gpu", isOnGpu);
    map.optional("storages", storages);
    map.optional("arguments", arguments);
    map.optional("obstacle", obstacle);
    map.optional("mistake", mistake);
    map.optional("failed", hasFailed);
  }

  /// "launch", or "report" for what has been found in `test`.
  std::string op, test;
  std::string kernel, hash;
  std::vector<int64_t> grid;
  bool isOnGpu = false;
  /// The program leaves their places to us.
  std::vector<LentStorage> storages;
  std::vector<ProgramArgument> arguments;
  /// Why the launch cannot be described, if it cannot.
  std::string obstacle;
  std::optional<LaunchMistake> mistake;
  /// For a report, whether the test has failed.
  bool hasFailed = false;
};

/// The reply to each request of ours in the course of a launch.
struct ProgramReply {
  void mapJson(auto &map) {
    map.optional("error", error);
    map.optional("was_launched", wasLaunched);
    map.optional("storage", storage);
  }

  std::string error;
  /// After `run`, whether the GPU took the launch. An error is then its fault.
  bool wasLaunched = false;
  /// After `find`, the storage that the program has appended to its list.
  std::optional<LentStorage> storage;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_MESSAGES_H
