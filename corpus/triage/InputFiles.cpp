#include "corpus/triage/InputFiles.h"

#include "reducer/driver/Outputs.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

bool isPageOfEarlierRun(StringRef path, const StoreRequest &store) {
  return llvm::any_of(store.pages(), [&](StringRef page) {
    return (page.ends_with(".xml") || page.ends_with(".md") ||
            page.ends_with(".html")) &&
           fs::equivalent(page, path);
  });
}

Error addFolder(const std::string &folder, const StoreRequest &store,
                Observer &observer, std::vector<std::string> &files) {
  if (fs::equivalent(folder, store.folder))
    return Error::success();
  auto entries = listFolder(folder);
  if (!entries) {
    ErrorReport report = takeReport(entries.takeError());
    if (report.code != ExitCode::BadInput)
      return report.toError();
    observer.onWarning(report.message);
    return Error::success();
  }
  for (const FolderEntry &entry : *entries) {
    if (llvm::sys::path::filename(entry.path).starts_with("."))
      continue;
    if (entry.isFile && !isPageOfEarlierRun(entry.path, store))
      files.push_back(entry.path);
    if (entry.isFolder)
      if (Error error = addFolder(entry.path, store, observer, files))
        return error;
  }
  return Error::success();
}

} // namespace

Expected<std::vector<std::string>> inputFiles(ArrayRef<std::string> paths,
                                              const StoreRequest &store,
                                              const Shard &shard,
                                              Observer &observer) {
  std::vector<std::string> chosen;
  for (const std::string &path : paths) {
    if (path != "-" && !fs::exists(path))
      return badInput("there is no file or folder " + path +
                      ". Check the path.");
    bool isFolder = path != "-" && fs::is_directory(path);
    std::vector<std::string> files;
    if (!isFolder)
      files.push_back(path);
    else if (Error error = addFolder(path, store, observer, files))
      return error;
    // Machines may have the folder in different places.
    size_t prefix =
        isFolder ? path.size() : llvm::sys::path::parent_path(path).size();
    for (std::string &file : files) {
      if (Error error = checkIsNoOutput(file, store.pages()))
        return error;
      if (shard.has(
              llvm::xxh3_64bits(StringRef(file).substr(prefix).ltrim('/'))))
        chosen.push_back(std::move(file));
    }
  }
  return chosen;
}

} // namespace trireduce
