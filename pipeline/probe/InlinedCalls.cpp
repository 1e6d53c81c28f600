#include "pipeline/probe/InlinedCalls.h"

#include "pipeline/Symbolizer.h"
#include "pipeline/probe/SourceTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

namespace trireduce {

struct InlinedCalls::DebugInfo {
  llvm::object::OwningBinary<llvm::object::ObjectFile> file;
  std::unique_ptr<llvm::DWARFContext> dwarf;
};

InlinedCalls::InlinedCalls(std::unique_ptr<DebugInfo> info)
    : info(std::move(info)) {}
InlinedCalls::InlinedCalls(InlinedCalls &&) noexcept = default;
InlinedCalls::~InlinedCalls() = default;

Expected<InlinedCalls> InlinedCalls::open(StringRef library) {
  auto file = llvm::object::ObjectFile::createObjectFile(library);
  if (!file)
    return file.takeError();
  auto info = std::make_unique<DebugInfo>(std::move(*file));
  info->dwarf = openDwarf(*info->file.getBinary());
  return InlinedCalls(std::move(info));
}

std::vector<SourcePlace> InlinedCalls::at(uint64_t address) {
  using Specifier = llvm::DILineInfoSpecifier;
  llvm::DIInliningInfo calls = info->dwarf->getInliningInfoForAddress(
      {address}, Specifier(Specifier::FileLineInfoKind::AbsoluteFilePath,
                           llvm::DINameKind::LinkageName));
  std::vector<SourcePlace> places;
  for (unsigned index = 0; index < calls.getNumberOfFrames(); ++index) {
    const llvm::DILineInfo &call = calls.getFrame(index);
    std::string file = inSourceTree(call.FileName);
    if (file.empty() || call.Line == 0)
      continue;
    // A statement that starts with an inlined call shares its address with the
    // callee, which may be from another file.
    auto outer = llvm::seq(index, calls.getNumberOfFrames());
    auto owner = llvm::find_if(outer, [&](unsigned one) {
      return calls.getFrame(one).StartFileName == call.FileName;
    });
    std::string function = withoutAnonymousNamespaces(functionName(
        calls.getFrame(owner == outer.end() ? index : *owner).FunctionName));
    places.push_back({std::move(file), call.Line,
                      StringRef(function).split('(').first.str()});
  }
  return places;
}

} // namespace trireduce
