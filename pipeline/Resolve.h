#ifndef TRI_REDUCE_PIPELINE_RESOLVE_H
#define TRI_REDUCE_PIPELINE_RESOLVE_H

#include "pipeline/Compiler.h"

namespace trireduce {

/// A pipeline as one compiler can run it.
struct ResolvedPipeline {
  /// Returns a phrase such as "Triton 3.6.0 lacks 1 pass of the pipeline: x".
  std::string describeUnknownPasses(const Compiler &compiler) const;

  /// Each pass is nested as it requires, and what the compiler lacks is left
  /// out.
  Pipeline pipeline;
  /// If there are named pipelines, this has each replaced by its passes.
  std::optional<Pipeline> expanded;
  std::vector<std::string> unknownPasses;
  /// A sentence for each way in which an option will differ from the request.
  std::vector<std::string> optionNotes;
};

/// Fits the pipeline to `compiler`. An option whose value the compiler refuses
/// is a `Rejection`.
Expected<ResolvedPipeline> resolve(Compiler &compiler,
                                   const Reproducer &reproducer);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_RESOLVE_H
