#include "tools/Paths.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>
#include <set>

namespace trireduce {
namespace {

void addFiles(const Options &options, const std::string &path,
              std::vector<std::string> &files) {
  // A page of an earlier run.
  for (StringRef page : {StringRef(options.junit), StringRef(options.summary),
                         StringRef(options.html)})
    if ((page.ends_with(".xml") || page.ends_with(".md") ||
         page.ends_with(".html")) &&
        !llvm::is_contained(options.paths, path) &&
        llvm::sys::fs::equivalent(page, path))
      return;
  if (path == "-" || !llvm::sys::fs::is_directory(path))
    return files.push_back(path);
  if (llvm::sys::fs::equivalent(path, options.store))
    return;
  for (const FolderEntry &entry : listFolder(path))
    if (!llvm::sys::path::filename(entry.path).starts_with(".") &&
        (entry.isFile || entry.isFolder))
      addFiles(options, entry.path, files);
}

} // namespace

Expected<std::vector<std::string>> filesIn(const Options &options,
                                           bool sharded) {
  std::vector<std::string> files;
  for (const std::string &path : options.paths) {
    if (path != "-" && !llvm::sys::fs::exists(path))
      return badInput("there is no file or folder " + path +
                      ". Check the path.");
    size_t first = files.size();
    addFiles(options, path, files);
    for (const std::string &file : ArrayRef(files).drop_front(first))
      if (Error error = checkNotOverwritten(options, file))
        return error;
    // Machines may have the folder in different places.
    size_t skipped = llvm::sys::fs::is_directory(path)
                         ? path.size()
                         : llvm::sys::path::parent_path(path).size();
    files.erase(std::remove_if(
                    files.begin() + static_cast<ptrdiff_t>(first), files.end(),
                    [&](StringRef file) {
                      return sharded &&
                             !options.shard.has(llvm::xxh3_64bits(
                                 file.drop_front(skipped).ltrim('/')));
                    }),
                files.end());
  }
  return files;
}

Error checkNotOverwritten(const Options &options, StringRef input) {
  for (const std::string *output :
       {&options.output, &options.report, &options.lit, &options.junit,
        &options.summary, &options.html})
    if (!output->empty() && llvm::sys::fs::equivalent(*output, input))
      return checkOutput(*output, input);
  return Error::success();
}

Error checkResultPaths(const Options &options, ArrayRef<std::string> paths) {
  std::set<std::string> seen;
  for (const std::string &path : paths) {
    if (path.empty())
      continue;
    if (path == "-" && options.json)
      return badInput("--json and the result cannot both go to stdout. Give "
                      "the result a file.");
    if (!seen.insert(std::filesystem::absolute(path).lexically_normal()).second)
      return badInput("two of the results would go to " + path +
                      ". Give each a path of its own.");
    // The files that a captured program is given are inputs too.
    for (const std::string &word : options.command)
      if (Error error = checkOutput(path, word))
        return error;
    if (Error error = checkOutput(path, options.input))
      return error;
  }
  return Error::success();
}

} // namespace trireduce
