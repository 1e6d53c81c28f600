#ifndef TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_HOSTCODE_H
#define TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_HOSTCODE_H

#include "support/Error.h"

#include <memory>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace trireduce::worker {

/// Upstream MLIR that has been lowered to LLVM, and compiled for the host.
class HostCode {
public:
  enum class Kind { Kernel, OptimizedKernel, Main, ReferenceMain };

  /// Registers the dialects, the passes and the host's target. The fork server
  /// does that once, for all its workers.
  static void initialize();
  static Expected<HostCode> compile(StringRef text, Kind kind);

  void *lookUp(StringRef name) const;

  /// The function `kernel`, or `triMain`.
  void *entry = nullptr;

private:
  /// Returns what it does not support, if anything.
  std::string build(StringRef text, Kind kind);

  std::shared_ptr<llvm::orc::LLJIT> jit;
};

} // namespace trireduce::worker

#endif // TRI_REDUCE_ORACLES_DEVICES_CPU_WORKER_HOSTCODE_H
