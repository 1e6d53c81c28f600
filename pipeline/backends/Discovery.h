#ifndef TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H
#define TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H

#include "pipeline/backends/Backends.h"

namespace trireduce {

/// A place where a Triton may be.
struct TritonPlace {
  /// "the active environment".
  std::string description;
  /// An interpreter, or else a `triton-opt`.
  std::string path;
  bool isInterpreter = true;

  Expected<std::unique_ptr<Compiler>>
  open(const TritonSettings &settings = {}) const;
};

/// The places that exist on this machine, in the order in which they are tried.
std::vector<TritonPlace> tritonPlaces();

/// The first Triton that works.
Expected<std::unique_ptr<Compiler>> findTriton(const TritonSettings &settings);

/// What to do when there is none.
extern const char *const howToGetTriton;

/// The interpreter that scripts/setup installs the pinned Triton in.
std::string pinnedPython();

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H
