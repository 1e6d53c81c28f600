/// The three ways to reach a compiler. Each has a file in this folder.

#ifndef TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H

#include "pipeline/Compiler.h"

#include <map>
#include <memory>

namespace trireduce {

/// The MLIR that this program was built with.
Expected<std::unique_ptr<Compiler>> openBuiltin(bool allowUnregistered = false);

struct TritonSettings {
  /// A second copy loads beside the first.
  bool prepareFresh = false;
  /// As in `Compiler::Info`.
  std::optional<Target> codegen;
  std::map<std::string, std::string> environment;
};

/// The Triton that is installed in the interpreter `python`.
Expected<std::unique_ptr<Compiler>>
openTriton(StringRef python, const TritonSettings &settings = {});

/// A tool with the command line of `mlir-opt`. Each run gets `arguments` too.
Expected<std::unique_ptr<Compiler>>
openExternal(StringRef tool, std::vector<std::string> arguments = {});

/// The pipeline that `bytecode` carries; empty if it has none.
Expected<Pipeline> readBytecodePipeline(StringRef bytecode);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H
