#include "pipeline/backends/Discovery.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace trireduce {
namespace {

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

} // namespace

std::string setupFolder() {
  if (std::string home = variable("TRI_REDUCE_HOME"); !home.empty())
    return home;
  std::string cache = variable("XDG_CACHE_HOME");
  return (cache.empty() ? variable("HOME") + "/.cache" : cache) + "/tri-reduce";
}

std::string pinnedPython() { return setupFolder() + "/triton/bin/python3"; }

const char *const howToGetTriton =
    "Run `pip install triton` in the active environment, or name one with "
    "--python PATH or --opt triton-opt.";

Expected<std::unique_ptr<Compiler>>
TritonPlace::open(const TritonPreload &preload) const {
  return isInterpreter ? openTriton(path, preload) : openExternal(path);
}

std::vector<TritonPlace> tritonPlaces() {
  std::vector<TritonPlace> places;
  auto add = [&](StringRef description, const std::string &program,
                 bool isInterpreter = true) {
    std::optional<std::string> path = findProgram(program);
    if (path && llvm::none_of(places, [&](const TritonPlace &place) {
          return place.path == *path;
        }))
      places.push_back({description.str(), *path, isInterpreter});
  };
  for (const char *name : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (std::string prefix = variable(name); !prefix.empty())
      add("the active environment", prefix + "/bin/python3");
  add("the active environment", "python3");
  add("beside the program", programFolder() + "/python3");
  // In a wheel the program is not in `bin`, and its launcher sets this.
  add("beside the program", variable("TRI_REDUCE_LAUNCHER_PYTHON"));
  add("on PATH", "triton-opt", /*isInterpreter=*/false);
  add("installed by set-up", pinnedPython());
  return places;
}

Expected<std::unique_ptr<Compiler>> findTriton(const TritonPreload &preload,
                                               Observer &observer) {
  std::vector<std::string> tried;
  for (const TritonPlace &place : tritonPlaces()) {
    if (preload.stages && !place.isInterpreter)
      continue;
    auto compiler = place.open(preload);
    if (compiler || compiler.errorIsA<Interruption>())
      return compiler;
    ErrorReport why = takeReport(compiler.takeError());
    if (saysNotInstalled(why))
      observer.onDetail("There is no Triton in " + place.path);
    else
      observer.onWarning("passing over a broken Triton (" + place.description +
                         "): " + why.message);
    tried.push_back(place.path);
  }
  return missing("the input is Triton IR, and no Triton was found" +
                 (tried.empty() ? "" : " in " + llvm::join(tried, " or ")) +
                 ". " + howToGetTriton);
}

} // namespace trireduce
