#ifndef TRI_REDUCE_PIPELINE_BACKENDS_WHEELS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_WHEELS_H

#include "support/Error.h"
#include "support/Observer.h"

namespace trireduce {

/// A release of Triton in our cache.
struct CachedRelease {
  std::string version;
  /// An interpreter that has it, or else why there is none.
  std::string python, whyMissing;
};

/// Returns an interpreter for each of `versions` that is not among `known`, the
/// oldest first. The word "all" stands for the last patch of each release
/// from 3.1 on.
///
/// What the cache lacks is installed for the Python of `python`, with its pip
/// or else with uv, so the user's own index settings hold. `observer` is told
/// of the sizes first. A release that cannot be installed stops no other.
Expected<std::vector<CachedRelease>>
fetchReleases(const std::string &python, ArrayRef<std::string> versions,
              ArrayRef<std::string> known, Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_WHEELS_H
