/// The three ways to reach a compiler. Each has a file in this folder.

#ifndef TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H
#define TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H

#include "pipeline/Compiler.h"

#include <memory>

namespace trireduce {

/// Opens the MLIR that this program was built with, or the worker of `choice`,
/// with the plugins of `choice`. `secondCopy` is as in `TritonPreload`.
Expected<std::unique_ptr<Compiler>>
openBuiltin(const CompilerChoice &choice = {}, bool secondCopy = false);

/// Says what jobs a Triton will get, so that it can load for them at once. Any
/// other job works too, but may have to wait.
struct TritonPreload {
  /// The environment in which it is asked for its version.
  std::map<std::string, std::string> environment;
  /// Jobs will go on to `CompileStage::Codegen`.
  bool stages = false;
  /// A job will need a fresh process, so a second copy loads beside the first.
  bool secondCopy = false;
  /// Jobs will be kernels, which even a release that cannot replay IR takes.
  bool kernels = false;
  /// Every job may have ops of dialects that Triton does not know.
  bool allowUnregistered = false;
};

/// Opens the Triton that is installed in the interpreter `python`.
Expected<std::unique_ptr<Compiler>>
openTriton(StringRef python, const TritonPreload &preload = {});

/// Returns the environment of a worker that compiles `kernel`.
std::map<std::string, std::string> workerEnvironmentFor(const Kernel &kernel);

/// Returns whether an error of `openTriton` says that no Triton is installed
/// there, rather than that the installed one is broken.
bool saysNotInstalled(const ErrorReport &error);

/// Opens a tool with the command line of `mlir-opt`. Each run gets `arguments`.
Expected<std::unique_ptr<Compiler>>
openExternal(StringRef tool, std::vector<std::string> arguments = {});

/// Returns the pipeline that `bytecode` carries, which is empty if it has none.
Expected<Pipeline> readBytecodePipeline(StringRef bytecode);

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_BACKENDS_H
