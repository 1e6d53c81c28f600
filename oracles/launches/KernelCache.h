#ifndef TRI_REDUCE_ORACLES_LAUNCHES_KERNELCACHE_H
#define TRI_REDUCE_ORACLES_LAUNCHES_KERNELCACHE_H

#include "oracles/devices/Device.h"
#include "pipeline/backends/CompilerCache.h"
#include "pipeline/input/CompiledKernel.h"

namespace trireduce {

/// A kernel of a program, in the forms that the CPU runs. Each is made once,
/// when it is first needed, and is a `Rejection` if it cannot be. Any thread
/// may call it.
class RunnableKernel {
public:
  struct Form {
    Program program;
    std::vector<Parameter> parameters;
  };

  RunnableKernel(CompiledKernel record, Compiler &compiler)
      : record(std::move(record)), compiler(compiler) {}

  /// Returns the front end's IR, before any pass.
  Expected<const Form &> reference() {
    return get(before, /*isCompiled=*/false);
  }
  /// Returns the IR that the lowering to LLVM got.
  Expected<const Form &> compiled() { return get(after, /*isCompiled=*/true); }

  const CompiledKernel record;
  Compiler &compiler;

private:
  struct Slot {
    std::once_flag once;
    std::optional<Form> form;
    ErrorReport failure;
  };

  Expected<const Form &> get(Slot &slot, bool isCompiled);
  Expected<Form> make(bool isCompiled) const;

  Slot before, after;
};

/// The kernels of a program, by Triton's hashes. Any thread may call it.
class KernelCache {
public:
  explicit KernelCache(CompilerCache &compilers) : compilers(compilers) {}

  Expected<RunnableKernel &> get(StringRef folder, const std::string &hash);

private:
  CompilerCache &compilers;
  std::mutex mutex;
  std::map<std::string, RunnableKernel> kernels;
};

} // namespace trireduce

#endif // TRI_REDUCE_ORACLES_LAUNCHES_KERNELCACHE_H
