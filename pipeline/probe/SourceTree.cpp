#include "pipeline/probe/SourceTree.h"

#include "support/Regex.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/Path.h"

namespace trireduce {

std::string inSourceTree(StringRef path) {
  static const Regex foreign =
      R"(\.inc$|/include/(?:llvm|mlir|c\+\+|pybind11|nanobind|nlohmann)/|/site-packages/)";
  static const Regex own =
      R"(/(third_party/\w+/(?:lib|include|python|[Dd]ialect)/.*|include/triton/.*|lib/(?:Analysis|Conversion|Dialect|Target|Tools)/.*)$)";
  llvm::SmallString<256> plain(path);
  llvm::sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  Regex::Match match =
      foreign.matches(plain) ? Regex::Match() : own.find(plain);
  return match ? match[1].str() : "";
}

std::unique_ptr<llvm::DWARFContext>
openDwarf(const llvm::object::ObjectFile &object) {
  // A unit whose table is damaged only has fewer lines.
  auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  return llvm::DWARFContext::create(
      object, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
      ignore, ignore);
}

} // namespace trireduce
