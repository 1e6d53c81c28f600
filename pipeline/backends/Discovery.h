#ifndef TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H
#define TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H

#include "pipeline/backends/Backends.h"
#include "support/Observer.h"

namespace trireduce {

/// A place where a Triton may be.
struct TritonPlace {
  Expected<std::unique_ptr<Compiler>>
  open(const TritonPreload &preload = {}) const;

  /// A phrase such as "the active environment".
  std::string description;
  /// An interpreter, or else a `triton-opt`.
  std::string path;
  bool isInterpreter = true;
};

/// Returns the places that exist on this machine, in the order in which they
/// are tried.
std::vector<TritonPlace> tritonPlaces();

/// Opens the first Triton that works, with a warning for each broken one that
/// comes before it.
Expected<std::unique_ptr<Compiler>> findTriton(const TritonPreload &preload,
                                               Observer &observer);

/// Tells the user what to do when there is no Triton.
extern const char *const howToGetTriton;

/// Returns the folder for what tri-reduce installs and caches.
std::string setupFolder();

/// Returns the folder within it that caches each `LineTable`.
inline std::string lineTableFolder() { return setupFolder() + "/line-tables"; }

/// Returns the interpreter that scripts/setup installs the pinned Triton in.
std::string pinnedPython();

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_DISCOVERY_H
