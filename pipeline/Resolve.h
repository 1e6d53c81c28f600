#ifndef TRI_REDUCE_PIPELINE_RESOLVE_H
#define TRI_REDUCE_PIPELINE_RESOLVE_H

#include "pipeline/Compiler.h"

namespace trireduce {

/// A pipeline as one compiler can run it.
struct ResolvedPipeline {
  /// Nested as each pass requires, without what the compiler lacks.
  Pipeline pipeline;
  /// The same with each named pipeline replaced by its passes, if it has any.
  std::optional<Pipeline> expanded;
  std::vector<std::string> unknownPasses;
  /// A sentence for each way in which an option will differ from the request.
  std::vector<std::string> optionNotes;
};

/// Fails if an option has a value that the compiler refuses.
Expected<ResolvedPipeline> resolve(Compiler &compiler,
                                   const Reproducer &reproducer);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_RESOLVE_H
