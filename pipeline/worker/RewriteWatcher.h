#ifndef TRI_REDUCE_PIPELINE_WORKER_REWRITEWATCHER_H
#define TRI_REDUCE_PIPELINE_WORKER_REWRITEWATCHER_H

#include "llvm/Support/JSON.h"
#include "mlir/IR/Operation.h"

#include <optional>
#include <string>

namespace trireduce {

/// The `rewrites` of a request. `RewriteWatch` in pipeline/Compiler.h says what
/// each field asks for.
struct RewriteRequest {
  std::string pass, skippedPattern;
  std::optional<uint64_t> limit;
  uint64_t shown = 0;
};

// NOLINTNEXTLINE(readability-identifier-naming)
bool fromJSON(const llvm::json::Value &value, RewriteRequest &request,
              llvm::json::Path path);

/// Records, skips and shows the rewrites in the context of `root` from now on.
/// That context must not use threads.
void watchRewrites(mlir::Operation *root, const RewriteRequest &request);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_WORKER_REWRITEWATCHER_H
