#ifndef TRI_REDUCE_PIPELINE_REPRODUCER_H
#define TRI_REDUCE_PIPELINE_REPRODUCER_H

#include "pipeline/Pipeline.h"

namespace trireduce {

/// IR, and the passes to run on it.
struct Reproducer {
  /// Text in any form with no `mlir_reproducer` block, or bytecode.
  std::string ir;
  Pipeline pipeline;

  /// Splits the text of a reproducer file. The IR keeps its line numbers. The
  /// pipeline is empty if the text has none.
  static Expected<Reproducer> parse(StringRef text);

  /// The file that `mlir-opt --run-reproducer` takes. With no passes, the IR.
  std::string str() const;
};

bool isBytecode(StringRef ir);

/// Whether `ir`, as text or bytecode, uses one of Triton's dialects.
bool isTritonIr(StringRef ir);

/// Whether `ir` may carry source locations.
bool hasLocations(StringRef ir);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_REPRODUCER_H
