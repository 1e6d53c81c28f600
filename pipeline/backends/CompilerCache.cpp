#include "pipeline/backends/CompilerCache.h"

#include "pipeline/backends/BuildIdentity.h"
#include "pipeline/backends/Discovery.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

/// Returns the search path, which decides which Triton an interpreter finds.
std::string searchPathIn(const std::map<std::string, std::string> &variables) {
  auto found = variables.find(searchPathVariable);
  return found == variables.end() ? "" : found->second;
}

/// Returns all that decides which compiler is opened.
std::vector<std::string> keyOf(const CompilerChoice &choice,
                               const Reproducer &input, CompileStage stage) {
  std::vector<std::string> key = {choice.python,
                                  choice.opt,
                                  choice.worker,
                                  input.needsTriton() ? "triton" : "",
                                  stage == CompileStage::Codegen ? "codegen"
                                                                 : "",
                                  searchPathIn(input.settings.environment)};
  llvm::append_range(key, choice.optArguments);
  llvm::append_range(key, choice.optFlags());
  return key;
}

} // namespace

Expected<std::unique_ptr<Compiler>>
CompilerCache::open(const CompilerChoice &choice, const Reproducer &input,
                    CompileStage stage) {
  TritonPreload preload{.environment = input.settings.environment,
                        .stages = stage == CompileStage::Codegen,
                        .secondCopy = workload == Workload::OneSearch,
                        .allowUnregistered = choice.allowUnregistered};
  if (!choice.python.empty())
    return openTriton(choice.python, preload);
  if (!choice.opt.empty()) {
    std::vector<std::string> arguments = choice.optArguments;
    llvm::append_range(arguments, choice.optFlags());
    return openExternal(choice.opt, arguments);
  }
  // A worker or a plugin may bring Triton's dialects, but not its stages.
  bool isExtended = !choice.worker.empty() || !choice.dialectPlugins.empty() ||
                    !choice.passPlugins.empty();
  if (input.needsTriton() && (!isExtended || preload.stages))
    return findTriton(preload, observer);
  return openBuiltin(choice, preload.secondCopy);
}

Expected<Compiler &> CompilerCache::get(const CompilerChoice &choice,
                                        const Reproducer &input,
                                        CompileStage stage) {
  return getOrOpen(keyOf(choice, input, stage),
                   [&] { return open(choice, input, stage); });
}

Expected<Compiler &> CompilerCache::get(const std::string &python,
                                        const Kernel &kernel) {
  return getOrOpen({python, searchPathIn(kernel.paths)}, [&] {
    return openTriton(python, {.environment = workerEnvironmentFor(kernel),
                               .secondCopy = workload == Workload::OneSearch,
                               .kernels = true});
  });
}

Expected<std::string> CompilerCache::buildOf(const Compiler::Info &compiler) {
  std::vector<std::string> key = compiler.optCommand;
  key.insert(key.end(), {compiler.name, compiler.binary});
  std::scoped_lock lock(mutex);
  std::string &build = builds[key];
  if (build.empty())
    if (Error error = identifyBuild(compiler).moveInto(build))
      return error;
  return build;
}

Expected<Compiler &> CompilerCache::getOrOpen(
    std::vector<std::string> key,
    llvm::function_ref<Expected<std::unique_ptr<Compiler>>()> open) {
  std::scoped_lock lock(mutex);
  auto [place, isNew] = entries.try_emplace(std::move(key));
  Entry &entry = place->second;
  if (isNew)
    if (Error error = open().moveInto(entry.compiler))
      entry.failure = takeReport(std::move(error));
  if (!entry.compiler)
    return entry.failure.toError();
  if (isNew) {
    const Compiler::Info &info = entry.compiler->info();
    std::string line = "Using " + info.name +
                       (info.path.empty() ? "" : " (" + info.path + ")");
    if (workload == Workload::Batch || !announced.insert(line).second)
      observer.onDetail(line);
    else
      observer.onProgress(line);
  }
  return *entry.compiler;
}

} // namespace trireduce
