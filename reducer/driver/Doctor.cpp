#include "reducer/driver/Doctor.h"

#include "oracles/devices/gpu/Gpu.h"
#include "pipeline/backends/Discovery.h"
#include "support/Files.h"
#include "support/Regex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace trireduce {
namespace {

using Components = std::vector<Component>;

Component describe(StringRef kind, Expected<std::unique_ptr<Compiler>> compiler,
                   const std::string &path, const std::string &detail) {
  if (!compiler)
    return {kind.str(), kind == "triton" ? "Triton" : kind.str(), path, false,
            toString(compiler.takeError())};
  const Compiler::Info &info = (*compiler)->info();
  return {kind.str(), info.name, path, true,
          detail + (info.mayHaveAssertions ? "" : "; it has no assertions")};
}

void addTritons(ArrayRef<CompilerChoice> named, Components &components) {
  bool isAnyNamed = false, isAnyFound = false;
  for (const CompilerChoice &choice : named)
    if (!choice.python.empty()) {
      isAnyNamed = true;
      components.push_back(describe("triton", openTriton(choice.python),
                                    choice.python, "from --python"));
    }
  for (const TritonPlace &place : tritonPlaces()) {
    Component component = describe(
        "triton", place.open(), place.path,
        place.description + (isAnyFound ? "" : "; the default for Triton IR"));
    isAnyFound |= component.found;
    // An interpreter with no Triton is nothing unusual, but a broken one is.
    if (component.found || !saysNotInstalled({.message = component.detail}))
      components.push_back(std::move(component));
  }
  if (!isAnyFound && !isAnyNamed)
    components.push_back({"triton", "Triton", "", false, howToGetTriton});
}

void addTools(const CompilerChoice &named, Components &components) {
  if (!named.opt.empty())
    components.push_back(describe("opt",
                                  openExternal(named.opt, named.optArguments),
                                  named.opt, "from --opt"));
  static const Regex known =
      R"(^(mlir|iree|circt|torch-mlir|stablehlo)-opt(-\d+)?$)";
  std::set<std::string> names;
  const char *path = std::getenv("PATH");
  for (StringRef folder : llvm::split(path ? path : "", ':')) {
    std::vector<FolderEntry> entries;
    if (Error error = listFolder(folder).moveInto(entries))
      components.push_back({"opt", "a folder on PATH", folder.str(), false,
                            toString(std::move(error))});
    for (const FolderEntry &entry : entries)
      if (std::string name = llvm::sys::path::filename(entry.path).str();
          entry.isFile && known.matches(name))
        names.insert(name);
  }
  for (const std::string &name : names)
    if (std::optional<std::string> tool = findProgram(name))
      components.push_back({"opt", name, *tool, true, "use it with --opt"});
}

void addGpus(Components &components) {
  for (auto [kind, name] : {std::pair(DeviceKind::Cuda, "NVIDIA GPU"),
                            {DeviceKind::Hip, "AMD GPU"}})
    if (auto gpu = findGpu(kind))
      components.push_back(
          {"device", gpu->name, "", true,
           gpu->target + "; use it with --device " + nameOf(kind).str()});
    else
      components.push_back(
          {"device", name, "", false, toString(gpu.takeError())});
}

} // namespace

Components inspectMachine(ArrayRef<CompilerChoice> named) {
  CompilerChoice first = named.empty() ? CompilerChoice() : named[0];
  Components components = {describe("builtin", openBuiltin(first), first.worker,
                                    "the default for other IR")};
  addTritons(named, components);
  addTools(first, components);
  addGpus(components);
  return components;
}

} // namespace trireduce
