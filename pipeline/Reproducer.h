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

  /// Whether its IR or a pass is Triton's. A reduction may leave only the pass.
  bool needsTriton() const;
};

bool isBytecode(StringRef ir);

/// Whether `ir`, as text or bytecode, uses one of Triton's dialects.
bool isTritonIr(StringRef ir);

/// "hip:gfx942" or "cuda:90", from the module's attributes or the passes'
/// options. Empty if neither names one.
std::string targetOf(StringRef ir, const Pipeline &pipeline);

/// Whether `ir` may carry source locations.
bool hasLocations(StringRef ir);
std::string withoutLocations(StringRef text);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_REPRODUCER_H
