#ifndef TRI_REDUCE_SUPPORT_FILES_H
#define TRI_REDUCE_SUPPORT_FILES_H

#include "support/Error.h"

#include <optional>

namespace trireduce {

/// The bytes of `path`, or of stdin for `-`.
Expected<std::string> readFile(StringRef path);

/// Replaces `path` atomically, or writes to stdout for `-`.
Error writeFile(StringRef path, StringRef bytes);

/// Fails unless `output` can be written and is another file than `input`.
/// Called before the work, so that none is lost.
Error checkOutput(StringRef output, StringRef input);

/// The executable file that `name` stands for: a path, or a program on PATH.
std::optional<std::string> findProgram(StringRef name);

/// The folder that holds the running program.
std::string programFolder();

/// A folder that is removed, with its contents, when the object dies.
class TempFolder {
public:
  static Expected<TempFolder> create();
  TempFolder(TempFolder &&other) noexcept;
  TempFolder &operator=(TempFolder &&) = delete;
  ~TempFolder();

  const std::string &path() const { return folder; }
  std::string file(const Twine &name) const {
    return (folder + "/" + name).str();
  }

private:
  explicit TempFolder(std::string folder) : folder(std::move(folder)) {}
  std::string folder;
};

} // namespace trireduce

#endif // TRI_REDUCE_SUPPORT_FILES_H
