#ifndef TRI_REDUCE_PIPELINE_BACKENDS_COMPILERCACHE_H
#define TRI_REDUCE_PIPELINE_BACKENDS_COMPILERCACHE_H

#include "pipeline/Compiler.h"
#include "support/Observer.h"

#include <memory>
#include <mutex>
#include <set>

namespace trireduce {

/// Chooses a back end for each input, and starts each compiler only once. Any
/// thread may call it.
class CompilerCache {
public:
  enum class Workload {
    /// The compiler that is chosen is announced.
    OneInput,
    /// A second copy loads too, in which the search will confirm its result.
    OneSearch,
    /// The choice is only a detail.
    Batch,
  };

  CompilerCache(Workload workload, Observer &observer)
      : workload(workload), observer(observer) {}

  /// Returns the compiler that `choice` names, or else one that can take
  /// `input` as far as `stage`. It lives as long as the cache.
  Expected<Compiler &> get(const CompilerChoice &choice,
                           const Reproducer &input, CompileStage stage);
  /// Returns the Triton of the interpreter `python`, ready for `kernel`.
  Expected<Compiler &> get(const std::string &python, const Kernel &kernel);
  /// Returns what `identifyBuild` does, which is worked out only once.
  Expected<std::string> buildOf(const Compiler::Info &compiler);

private:
  struct Entry {
    std::unique_ptr<Compiler> compiler;
    /// Why there is no compiler.
    ErrorReport failure;
  };

  Expected<Compiler &>
  getOrOpen(std::vector<std::string> key,
            llvm::function_ref<Expected<std::unique_ptr<Compiler>>()> open);
  Expected<std::unique_ptr<Compiler>> open(const CompilerChoice &choice,
                                           const Reproducer &input,
                                           CompileStage stage);

  const Workload workload;
  Observer &observer;
  std::mutex mutex;
  std::map<std::vector<std::string>, Entry> entries;
  std::set<std::string> announced;
  std::map<std::vector<std::string>, std::string> builds;
};

} // namespace trireduce

#endif // TRI_REDUCE_PIPELINE_BACKENDS_COMPILERCACHE_H
