#ifndef TRI_REDUCE_REDUCER_DRIVER_EXTRACT_H
#define TRI_REDUCE_REDUCER_DRIVER_EXTRACT_H

#include "pipeline/Input.h"
#include "reducer/driver/Setup.h"

namespace trireduce {

struct ExtractRequest {
  InputSource input;
  /// It is started only if its stages have to supply the pipeline.
  CompilerChoice compiler;
  Setup setup;
  /// Where to write the reproducer, if anywhere.
  std::string output;
};

struct ExtractResult {
  Reproducer reproducer;
  /// All that the input holds, and a description of the one that was taken.
  Input input;
  std::string description;
};

/// Takes the clean reproducer out of an input, without running it.
Expected<ExtractResult> extract(const ExtractRequest &request,
                                Observer &observer);

} // namespace trireduce

#endif // TRI_REDUCE_REDUCER_DRIVER_EXTRACT_H
