#include "support/Files.h"

#include "support/Interrupt.h"
#include "support/Sweeper.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <atomic>
#include <fcntl.h>
#include <poll.h>
#include <random>
#include <unistd.h>
#include <utility>

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

Error cannotWrite(StringRef path, const Twine &reason) {
  return badInput("cannot write " + path + ": " + reason +
                  ". Choose another path, or free some space.");
}

std::error_code writeAll(int fd, StringRef bytes) {
  llvm::raw_fd_ostream os(fd, /*shouldClose=*/false);
  os << bytes;
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error;
}

/// A rename would replace a device or a pipe instead of writing to it.
bool isSpecialFile(StringRef path) {
  return fs::exists(path) && !fs::is_regular_file(path);
}

/// Machines that share a folder can have equal process ids.
std::string temporaryFor(const std::string &path) {
  return path + ".tmp" + std::to_string(std::random_device()());
}

/// The file that a write to `path` lands in, so that a link stays a link.
std::string followLinks(StringRef path) {
  llvm::SmallString<256> real;
  return fs::real_path(path, real) ? path.str() : real.str().str();
}

} // namespace

Expected<FileReader> FileReader::open(StringRef path) {
  int fd = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                       : ::open(path.str().c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return badInput("cannot read " + path + ": " +
                    llvm::errnoAsErrorCode().message() + ". Check the path.");
  return FileReader(fd);
}

Expected<StringRef> FileReader::next() {
  // A pipe may keep us waiting, and must not hold up an interrupt.
  for (pollfd event = {file.get(), POLLIN, 0}; poll(&event, 1, 100) <= 0;)
    if (wasInterrupted())
      return interrupted();
  ssize_t size = read(file.get(), buffer.data(), buffer.size());
  if (size < 0)
    return badInput("cannot read it: " + llvm::errnoAsErrorCode().message() +
                    ". Check the path.");
  return StringRef(buffer.data(), size);
}

Expected<std::string> readFile(StringRef path) {
  auto file = FileReader::open(path);
  if (!file)
    return file.takeError();
  for (std::string bytes;;) {
    Expected<StringRef> chunk = file->next();
    if (!chunk)
      return withContext(path, chunk.takeError());
    if (chunk->empty())
      return bytes;
    bytes += *chunk;
  }
}

Error writeFile(StringRef path, StringRef bytes) {
  std::error_code error;
  int fd = -1;
  if (path == "-") {
    error = writeAll(STDOUT_FILENO, bytes);
  } else if (isSpecialFile(path)) {
    if (error = fs::openFileForWrite(path, fd); !error) {
      error = writeAll(fd, bytes);
      close(fd);
    }
  } else {
    std::string target = followLinks(path);
    std::string temporary = temporaryFor(target);
    if (error = fs::openFileForWrite(temporary, fd); !error) {
      error = writeAll(fd, bytes);
      if (close(fd) != 0 && !error)
        error = llvm::errnoAsErrorCode();
      if (!error)
        error = fs::rename(temporary, target);
      if (error)
        unlink(temporary.c_str());
    }
  }
  return error ? cannotWrite(path, error.message()) : Error::success();
}

bool isStream(StringRef path) { return path == "-" || isSpecialFile(path); }

Error checkOutput(StringRef output, StringRef input) {
  if (output == "-")
    return Error::success();
  if (input != "-" && fs::equivalent(output, input))
    return badInput("the output " + output +
                    " is the input, which is never changed. Choose another "
                    "path.");
  if (fs::is_directory(output))
    return cannotWrite(output, "it is a folder");
  if (fs::exists(output) && !fs::can_write(output))
    return cannotWrite(output, "it is read-only");
  if (isSpecialFile(output))
    return Error::success();
  std::string probe = temporaryFor(followLinks(output));
  int fd = -1;
  if (std::error_code error = fs::openFileForWrite(probe, fd))
    return cannotWrite(output, error.message());
  close(fd);
  unlink(probe.c_str());
  return Error::success();
}

std::vector<FolderEntry> listFolder(StringRef folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (auto status = entry->status())
      entries.push_back(
          {entry->path(), fs::is_regular_file(*status),
           fs::is_directory(*status) && !fs::is_symlink_file(entry->path()),
           status->getLastModificationTime()});
  std::ranges::sort(entries, {}, &FolderEntry::path);
  return entries;
}

Error createFolder(StringRef path) {
  std::error_code error =
      fs::create_directories(path, /*IgnoreExisting=*/true, fs::all_all);
  return error ? cannotWrite(path, error.message()) : Error::success();
}

std::string stemOf(StringRef path) {
  return path.drop_back(llvm::sys::path::extension(path).size()).str();
}

std::optional<std::string> findProgram(StringRef name) {
  if (name.empty())
    return std::nullopt;
  auto path = llvm::sys::findProgramByName(name);
  if (!path || !fs::can_execute(*path))
    return std::nullopt;
  return *path;
}

std::string programFolder() {
  // The system forgets it if an upgrade replaces the program while it runs.
  static const std::string folder =
      llvm::sys::path::parent_path(fs::getMainExecutable("", nullptr)).str();
  return folder;
}

Expected<TempFolder> TempFolder::create() {
  static std::atomic<uint64_t> made = 0;
  auto parent = Sweeper::get().folder();
  if (!parent)
    return parent.takeError();
  std::string path = *parent + "/" + std::to_string(++made);
  if (Error error = createFolder(path))
    return error;
  return TempFolder(path);
}

TempFolder::TempFolder(TempFolder &&other) noexcept
    : folder(std::exchange(other.folder, {})) {}

TempFolder::~TempFolder() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

} // namespace trireduce
