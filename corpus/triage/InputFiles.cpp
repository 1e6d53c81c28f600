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

/// Lists the files in and below one folder.
class FolderWalk {
public:
  FolderWalk(const StoreRequest &store, UnreadList &unread)
      : store(store), unread(unread) {}

  Expected<std::vector<std::string>> run(const std::string &root) {
    if (Error error = addFolder(root))
      return error;
    // These come last, so that a folder which is also linked keeps its own
    // name.
    for (size_t next = 0; next < links.size(); ++next) {
      std::string link = links[next];
      if (holds(link, root) && !fs::equivalent(link, root))
        unread.add({link, (Twine(link) + " is a link to a folder above " +
                           root + ", and is not followed")
                              .str()});
      else if (Error error = addFolder(link))
        return error;
    }
    return std::move(files);
  }

private:
  static bool holds(StringRef outer, StringRef inner) {
    llvm::SmallString<128> above, below;
    return !fs::real_path(outer, above) && !fs::real_path(inner, below) &&
           below.starts_with(above.str().rtrim('/').str() + "/");
  }

  Error addFolder(const std::string &folder) {
    if (fs::UniqueID id;
        fs::equivalent(folder, store.folder) ||
        (!fs::getUniqueID(folder, id) && !visited.insert(id).second))
      return Error::success();
    auto entries = listFolder(folder);
    if (!entries) {
      ErrorReport report = takeReport(entries.takeError());
      if (report.code != ExitCode::BadInput)
        return report.toError();
      unread.add(folder, report.toError());
      return Error::success();
    }
    for (const FolderEntry &entry : *entries)
      if (Error error = addEntry(entry))
        return error;
    return Error::success();
  }

  Error addEntry(const FolderEntry &entry) {
    const std::string &path = entry.path;
    if (fs::equivalent(path, store.folder) || isPageOfEarlierRun(path, store))
      return Error::success();
    if (llvm::sys::path::filename(path).starts_with("."))
      unread.add(
          {path, path + " is hidden, and is read only if it is given itself"});
    else if (entry.error)
      unread.add(path, cannotRead((entry.isLink ? "the link " : "") + path,
                                  entry.error));
    else if (entry.isFile)
      files.push_back(path);
    else if (entry.isFolder)
      return addFolder(path);
    else if (fs::is_directory(path))
      links.push_back(path);
    else
      unread.add({path, path + " is a pipe, a socket or a device, and is read "
                               "only if it is given itself"});
    return Error::success();
  }

  const StoreRequest &store;
  UnreadList &unread;
  std::vector<std::string> files, links;
  std::set<fs::UniqueID> visited;
};

} // namespace

Expected<std::vector<std::string>> inputFiles(ArrayRef<std::string> paths,
                                              const StoreRequest &store,
                                              const Shard &shard,
                                              UnreadList &unread) {
  std::vector<std::string> chosen;
  for (const std::string &path : paths) {
    if (path != "-" && !fs::exists(path))
      return badInput("there is no file or folder " + path +
                      ". Check the path.");
    bool isFolder = path != "-" && fs::is_directory(path);
    std::vector<std::string> files;
    if (!isFolder)
      files.push_back(path);
    else if (Error error = FolderWalk(store, unread).run(path).moveInto(files))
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
