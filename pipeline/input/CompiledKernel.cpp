#include "pipeline/input/CompiledKernel.h"

#include "support/Files.h"
#include "support/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

/// A kernel, as tri_capture/recorder.py writes it.
struct Record {
  void mapJson(auto &map) {
    map.required("name", name);
    map.required("python", python);
    map.required("triton", tritonVersion);
    map.required("environment", settings.environment);
    map.required("target", settings.target);
    map.required("options", settings.options);
    map.required("pipelines", pipelines);
    map.optional("source", source);
    map.optional("sources", sourceFiles);
    map.optional("ttgir", ttgir);
  }

  std::string name, python, tritonVersion, source, ttgir;
  CompileSettings settings;
  /// The last is that of the lowering, which takes `ttgir`.
  std::vector<std::string> pipelines;
  std::vector<std::string> sourceFiles;
};

} // namespace

Expected<CompiledKernel> CompiledKernel::read(StringRef folder,
                                              StringRef hash) {
  std::string path = (folder + "/kernels/" + hash + ".json").str();
  if (!llvm::sys::fs::exists(path))
    return asRejection(missing("its compilation was not seen"));
  auto record = readJsonAs<Record>(path);
  if (!record)
    return record.takeError();
  if (record->ttgir.empty())
    return asRejection(missing(
        "Triton " + record->tritonVersion +
        " showed no IR of it. That needs 3.3.1 or later, and a kernel that is "
        "compiled from Python, TTIR or TTGIR."));
  std::vector<Pass> passes;
  Pipeline last;
  for (const std::string &line : record->pipelines) {
    auto pipeline = Pipeline::parse(line);
    if (!pipeline)
      return pipeline.takeError();
    last = Pipeline().withPasses(pipeline->withoutOuterAny().passes());
    llvm::append_range(passes, last.passes());
  }
  return CompiledKernel{
      record->name,
      {.reproducer = {record->source, Pipeline().withPasses(passes),
                      record->settings},
       .origin = "the program",
       .provenance = {.python = record->python,
                      .sourceFiles = {record->sourceFiles.begin(),
                                      record->sourceFiles.end()}}},
      {record->ttgir, last, record->settings}};
}

Expected<std::vector<std::string>> CompiledKernel::list(StringRef folder) {
  auto entries = listFolder((folder + "/kernels").str());
  if (!entries)
    return entries.takeError();
  std::ranges::stable_sort(*entries, {}, &FolderEntry::modified);
  std::vector<std::string> hashes;
  for (const FolderEntry &entry : *entries)
    if (StringRef(entry.path).ends_with(".json"))
      hashes.push_back(llvm::sys::path::stem(entry.path).str());
  return hashes;
}

} // namespace trireduce
