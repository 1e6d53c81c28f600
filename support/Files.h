#ifndef TRI_REDUCE_SUPPORT_FILES_H
#define TRI_REDUCE_SUPPORT_FILES_H

#include "support/MemoryFile.h"

#include <chrono>
#include <optional>
#include <vector>

namespace trireduce {

/// Reads a file, or stdin for `-`, a chunk at a time.
class FileReader {
public:
  static Expected<FileReader> open(StringRef path);
  /// Returns the next bytes, which stay valid until the next call, or none at
  /// the end. A wait for a pipe ends at an interrupt.
  Expected<StringRef> next();

private:
  explicit FileReader(int fd) : file(fd) {}
  Descriptor file;
  std::string buffer = std::string(64 << 10, 0);
};

/// Returns the bytes of `path`, or of stdin for `-`.
Expected<std::string> readFile(StringRef path);

/// Replaces `path` atomically, or writes to stdout for `-`.
Error writeFile(StringRef path, StringRef bytes);

/// Returns whether `path` is stdout, a device or a pipe, and so cannot be
/// written again.
bool isStream(StringRef path);

/// Fails unless `output` can be written and is another file than `input`.
/// Call it before the work, so that none is lost.
Error checkOutput(StringRef output, StringRef input);

struct FolderEntry {
  std::string path;
  /// A link to a file is a file, but a link to a folder is neither.
  bool isFile = false, isFolder = false;
  std::chrono::system_clock::time_point modified;
  bool isLink = false;
  /// Why its kind is unknown, as for a link that leads nowhere.
  std::error_code error;
};

/// Returns what `folder` holds, by name. One that does not exist holds nothing.
Expected<std::vector<FolderEntry>> listFolder(StringRef folder);

/// Returns the error for something that cannot be read, with its cure.
Error cannotRead(const Twine &what, std::error_code error);

/// Removes a file, if it exists.
Error removeFile(StringRef path);

/// Creates a folder and its parents, unless it exists.
Error createFolder(StringRef path);

/// Returns `path` without its extension.
std::string stemOf(StringRef path);

/// Returns the executable file that `name` stands for: a path, or a program on
/// PATH.
std::optional<std::string> findProgram(StringRef name);

/// Returns the folder that holds the running program.
std::string programFolder();

/// A folder that is removed, with its contents, when the object dies.
class TempFolder {
public:
  /// Fails as `checkRoom` does, too.
  static Expected<TempFolder> create();
  TempFolder(TempFolder &&other) noexcept;
  TempFolder &operator=(TempFolder &&) = delete;
  ~TempFolder();

  const std::string &path() const { return folder; }
  std::string file(const Twine &name) const {
    return (folder + "/" + name).str();
  }
  /// Fails if its disk is full. Other processes write here, and their failure
  /// to do so must not pass for a result.
  Error checkRoom() const;

private:
  explicit TempFolder(std::string folder) : folder(std::move(folder)) {}
  std::string folder;
};

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_FILES_H
