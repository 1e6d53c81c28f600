#include "tools/Compilers.h"

#include "pipeline/backends/Discovery.h"
#include "tools/Output.h"

#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

Expected<std::unique_ptr<Compiler>> open(const Options &options,
                                         StringRef python,
                                         const ExtractedReproducer &found,
                                         bool willConfirm) {
  TritonSettings settings{.prepareFresh = willConfirm,
                          .environment = options.environment};
  bool isTriton = found.reproducer.needsTriton();
  if (options.oracle == "codegen") {
    if (!options.opt.empty() || (python.empty() && !isTriton))
      return badInput("--oracle codegen goes on through Triton's own stages, "
                      "so it needs Triton IR and --python, not --opt.");
    settings.codegen = targetFor(options, found);
    if (settings.codegen->name.empty())
      return noTarget(options);
  }
  BuiltinSettings builtin = builtinSettings(options);
  bool isExtended = !builtin.flags.empty() || !builtin.worker.empty();
  if (!python.empty())
    return openTriton(python, settings);
  if (options.allowUnregistered || found.allowsUnregistered)
    builtin.flags.emplace_back(unregisteredFlag);
  if (options.opt.empty())
    return isTriton && (!isExtended || settings.codegen) ? findTriton(settings)
                                                         : openBuiltin(builtin);
  std::vector<std::string> arguments = options.optArguments;
  llvm::append_range(arguments, builtin.flags);
  return openExternal(options.opt, arguments);
}

} // namespace

Target targetFor(const Options &options, const ExtractedReproducer &found) {
  Target target = options.target;
  if (target.name.empty())
    target.name = targetOf(found.reproducer.ir, found.reproducer.pipeline);
  return target;
}

Error noTarget(const Options &options) {
  return badInput(options.input +
                  ": it has no pipeline, and names no target. Give --target "
                  "hip:gfx942 or cuda:90 "
                  "to run that back end's own stages, or give --pipeline.");
}

BuiltinSettings builtinSettings(const Options &options) {
  BuiltinSettings settings{.worker = options.worker};
  for (const std::string &path : options.dialectPlugins)
    settings.flags.push_back("--load-dialect-plugin=" + path);
  for (const std::string &path : options.passPlugins)
    settings.flags.push_back("--load-pass-plugin=" + path);
  return settings;
}

Expected<Compiler &> Compilers::get(const Options &options, StringRef python,
                                    const ExtractedReproducer &found) {
  std::string key =
      python.str() + (found.reproducer.needsTriton() ? "|triton" : "") +
      (found.allowsUnregistered || options.allowUnregistered ? "|any" : "") +
      (options.oracle == "codegen"
           ? "|codegen " + targetFor(options, found).name +
                 llvm::join(options.target.options, " ")
           : "");
  std::scoped_lock lock(mutex);
  auto [place, isNew] = entries.try_emplace(key);
  Entry &entry = place->second;
  if (isNew) {
    if (auto opened = open(options, python, found, willConfirm)) {
      entry.compiler = std::move(*opened);
      const Compiler::Info &info = entry.compiler->info();
      printProgress(options,
                    "Using " + info.name +
                        (info.path.empty() ? "" : " (" + info.path + ")"));
    } else {
      entry.failure = takeReport(opened.takeError());
    }
  }
  last = entry.compiler.get();
  if (!entry.compiler)
    return entry.failure.toError();
  return *entry.compiler;
}

} // namespace trireduce
