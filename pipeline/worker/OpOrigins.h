#ifndef TRI_REDUCE_PIPELINE_WORKER_OPORIGINS_H
#define TRI_REDUCE_PIPELINE_WORKER_OPORIGINS_H

#include <array>
#include <cstdint>

namespace trireduce::runtime {

/// Where an op was put into a block, which is where a pass has made it.
struct OpOrigin {
  uintptr_t op;
  /// The rewrite that was running, or 0.
  unsigned rewrite;
  int depth;
  std::array<void *, 62> frames;
};

/// Returns a new origin for `op`, whose stack is still to be filled in, or null
/// if there is no memory. Only the latest origins are kept. A signal handler
/// may call it.
OpOrigin *addOrigin(uintptr_t op);

/// Returns null for an op that was there before the tracing began.
const OpOrigin *findOrigin(uintptr_t op);

} // namespace trireduce::runtime

#endif // TRI_REDUCE_PIPELINE_WORKER_OPORIGINS_H
