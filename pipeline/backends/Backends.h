/// The three ways to reach a compiler. Each has a file in this folder.

#ifndef TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H

#include "pipeline/Compiler.h"

#include <map>
#include <memory>

namespace trireduce {

struct BuiltinSettings {
  /// Those of `mlir-opt`: `--allow-unregistered-dialect`, and the two that load
  /// plugins.
  std::vector<std::string> flags;
  /// A program made with `TriReduceMain`, in place of our own worker.
  std::string worker;
};

constexpr StringRef unregisteredFlag = "--allow-unregistered-dialect";

/// The MLIR that this program was built with.
Expected<std::unique_ptr<Compiler>>
openBuiltin(const BuiltinSettings &settings = {});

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
