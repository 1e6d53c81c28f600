/// `tri-reduce doctor`.

#include "oracles/devices/Device.h"
#include "pipeline/backends/Discovery.h"
#include "support/Files.h"
#include "support/Regex.h"
#include "tools/Output.h"
#include "tools/Prepare.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace trireduce {
namespace {

struct Finding {
  /// "builtin", "triton", "opt" or "device".
  std::string kind;
  std::string name, path;
  bool found = true;
  std::string detail;
};

Finding check(StringRef kind, Expected<std::unique_ptr<Compiler>> compiler,
              const std::string &path, const std::string &detail) {
  if (!compiler)
    return {kind.str(), kind == "triton" ? "Triton" : kind.str(), path, false,
            takeReport(compiler.takeError()).message};
  const Compiler::Info &info = (*compiler)->info();
  return {kind.str(), info.name, path, true,
          detail + (info.mayHaveAssertions ? "" : "; it has no assertions")};
}

void findTritons(const Options &options, std::vector<Finding> &findings) {
  for (const std::string &python : options.pythons)
    findings.push_back(
        check("triton", openTriton(python), python, "from --python"));
  bool any = false;
  for (const TritonPlace &place : tritonPlaces()) {
    Finding finding =
        check("triton", place.open(), place.path,
              place.description + (any ? "" : "; the default for Triton IR"));
    any |= finding.found;
    if (finding.found)
      findings.push_back(std::move(finding));
  }
  if (!any && options.pythons.empty())
    findings.push_back({"triton", "Triton", "", false, howToGetTriton});
}

void findTools(const Options &options, std::vector<Finding> &findings) {
  if (!options.opt.empty())
    findings.push_back(check("opt",
                             openExternal(options.opt, options.optArguments),
                             options.opt, "from --opt"));
  static const Regex known =
      R"(^(mlir|iree|circt|torch-mlir|stablehlo)-opt(-\d+)?$)";
  std::set<std::string> names;
  const char *path = std::getenv("PATH");
  for (StringRef folder : llvm::split(path ? path : "", ':')) {
    for (const FolderEntry &entry : listFolder(folder))
      if (std::string name = llvm::sys::path::filename(entry.path).str();
          known.matches(name))
        names.insert(name);
  }
  for (const std::string &name : names)
    if (std::optional<std::string> tool = findProgram(name))
      findings.push_back({"opt", name, *tool, true, "use it with --opt"});
}

void findGpus(std::vector<Finding> &findings) {
  for (auto [kind, name] :
       {std::pair("cuda", "NVIDIA GPU"), {"hip", "AMD GPU"}})
    if (auto gpu = findGpu(kind))
      findings.push_back({"device", gpu->name, "", true,
                          gpu->target + "; use it with --device " + kind});
    else
      findings.push_back(
          {"device", name, "", false, takeReport(gpu.takeError()).message});
}

} // namespace

Expected<ExitCode> doctorCommand(const Options &options) {
  std::vector<Finding> findings = {
      check("builtin", openBuiltin(builtinSettings(options)), options.worker,
            "the default for other IR")};
  findTritons(options, findings);
  findTools(options, findings);
  findGpus(findings);

  json::Array array;
  std::vector<std::vector<std::string>> table;
  for (const Finding &finding : findings) {
    array.push_back(json::Object{{"kind", finding.kind},
                                 {"name", jsonText(finding.name)},
                                 {"path", jsonText(finding.path)},
                                 {"found", finding.found},
                                 {"detail", jsonText(finding.detail)}});
    bool both =
        finding.found && !finding.path.empty() && !finding.detail.empty();
    table.push_back({finding.found ? "found" : "missing", finding.name,
                     (finding.found ? finding.path : "") + (both ? ": " : "") +
                         finding.detail});
  }
  if (options.json)
    printJson(json::Object{{"findings", std::move(array)}});
  else
    llvm::outs() << formatTable(table);
  return ExitCode::Success;
}

} // namespace trireduce
