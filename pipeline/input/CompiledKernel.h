#ifndef TRI_REDUCE_PIPELINE_INPUT_COMPILEDKERNEL_H
#define TRI_REDUCE_PIPELINE_INPUT_COMPILEDKERNEL_H

#include "pipeline/Input.h"
#include "support/Error.h"

namespace trireduce {

/// A kernel that a captured program has compiled.
struct CompiledKernel {
  /// Reads the kernel that Triton gave this hash, from the folder of a capture.
  /// It is a `Rejection` if none was recorded.
  static Expected<CompiledKernel> read(StringRef folder, StringRef hash);
  /// Returns the hashes of all that were recorded, the oldest first.
  static Expected<std::vector<std::string>> list(StringRef folder);

  std::string name;
  /// The front end's IR, with all passes up to those that lower to LLVM.
  ExtractedReproducer source;
  /// The TTGIR that the program's own compilation made of that, with the passes
  /// of the stage that lowers it.
  Reproducer lowering;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_INPUT_COMPILEDKERNEL_H
