#include "support/Files.h"

#include "support/Interrupt.h"
#include "support/Sweeper.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <atomic>
#include <climits>
#include <fcntl.h>
#include <poll.h>
#include <random>
#include <unistd.h>
#include <utility>

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// How often a wait for a pipe looks whether there was an interrupt.
constexpr int pollMilliseconds = 100;

Error cannotWrite(StringRef path, const Twine &reason) {
  return badInput("cannot write " + path + ": " + reason +
                  ". Choose another path, or free some space.");
}

bool isOutOfDescriptors(std::error_code error) {
  return error == std::errc::too_many_files_open ||
         error == std::errc::too_many_files_open_in_system;
}

Error cannotWrite(StringRef path, std::error_code error) {
  if (isOutOfDescriptors(error))
    return missing("cannot write " + path + ": " + error.message() +
                   adviceOnShortage(error.value()));
  return cannotWrite(path, error.message());
}

/// `folder` lies within the sweeper's, which lies in the system's.
Error noRoomIn(StringRef folder, std::error_code error) {
  using llvm::sys::path::parent_path;
  if (isOutOfDescriptors(error))
    return cannotWrite(folder, error);
  return badInput("cannot write to the temporary folder " +
                  parent_path(parent_path(folder)) + ": " + error.message() +
                  ". Free some space there, or point TMPDIR at another.");
}

std::error_code writeAll(int fd, StringRef bytes) {
  llvm::raw_fd_ostream os(fd, /*shouldClose=*/false);
  os << bytes;
  os.flush();
  std::error_code error = os.error();
  os.clear_error();
  return error;
}

/// Writes to what may be a pipe. After an interrupt, the result still goes to a
/// reader that takes it, but nothing waits for one that does not.
Error writeToStream(int fd, StringRef path, StringRef bytes) {
  for (; !bytes.empty(); bytes = bytes.substr(PIPE_BUF)) {
    for (pollfd event = {fd, POLLOUT, 0};
         poll(&event, 1, pollMilliseconds) <= 0;)
      if (isInterruptOverdue())
        return interrupted();
    if (std::error_code error = writeAll(fd, bytes.take_front(PIPE_BUF)))
      return cannotWrite(path, error);
  }
  return Error::success();
}

/// Opening a FIFO would block until it has a reader, whatever signal comes.
Error writeToSpecialFile(StringRef path, StringRef bytes) {
  while (true) {
    Descriptor file(
        open(path.str().c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (file.get() >= 0)
      return writeToStream(file.get(), path, bytes);
    if (std::error_code error = llvm::errnoAsErrorCode();
        error.value() != ENXIO ||
        fs::get_file_type(path) != fs::file_type::fifo_file)
      return cannotWrite(path, error);
    if (wasInterrupted())
      return interrupted();
    poll(nullptr, 0, pollMilliseconds);
  }
}

/// A rename would replace a device or a pipe instead of writing to it.
bool isSpecialFile(StringRef path) {
  return fs::exists(path) && !fs::is_regular_file(path);
}

/// Machines that share a folder can have equal process ids.
std::string temporaryFor(const std::string &path) {
  return path + ".tmp" + std::to_string(std::random_device()());
}

/// Returns the file that a write to `path` lands in, so that a link stays a
/// link.
std::string followLinks(StringRef path) {
  llvm::SmallString<256> real;
  return fs::real_path(path, real) ? path.str() : real.str().str();
}

} // namespace

Error cannotRead(const Twine &what, std::error_code error) {
  if (isOutOfDescriptors(error))
    return missing("cannot read " + what + ": " + error.message() +
                   adviceOnShortage(error.value()));
  return badInput("cannot read " + what + ": " + error.message() +
                  (error == std::errc::permission_denied
                       ? ". Check its mode and its owner."
                       : ". Check the path."));
}

Expected<FileReader> FileReader::open(StringRef path) {
  // Opening a FIFO would block until it has a writer, whatever signal comes.
  int fd = path == "-"
               ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
               : ::open(path.str().c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return cannotRead(path, llvm::errnoAsErrorCode());
  return FileReader(fd);
}

Expected<StringRef> FileReader::next() {
  while (true) {
    // A pipe may keep us waiting, and must not hold up an interrupt.
    for (pollfd event = {file.get(), POLLIN, 0};
         poll(&event, 1, pollMilliseconds) <= 0;)
      if (wasInterrupted())
        return interrupted();
    if (ssize_t size = read(file.get(), buffer.data(), buffer.size());
        size >= 0)
      return StringRef(buffer.data(), size);
    if (errno != EAGAIN)
      return cannotRead("it", llvm::errnoAsErrorCode());
  }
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
  if (path == "-")
    return writeToStream(STDOUT_FILENO, path, bytes);
  if (isSpecialFile(path))
    return writeToSpecialFile(path, bytes);
  std::string target = followLinks(path), temporary = temporaryFor(target);
  int fd = -1;
  if (std::error_code error = fs::openFileForWrite(temporary, fd))
    return cannotWrite(path, error);
  std::error_code error = writeAll(fd, bytes);
  if (close(fd) != 0 && !error)
    error = llvm::errnoAsErrorCode();
  if (!error)
    error = fs::rename(temporary, target);
  if (!error)
    return Error::success();
  unlink(temporary.c_str());
  return cannotWrite(path, error);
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
    return cannotWrite(output, error);
  close(fd);
  unlink(probe.c_str());
  return Error::success();
}

Expected<std::vector<FolderEntry>> listFolder(StringRef folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    fs::file_status status;
    std::error_code unknown =
        fs::status(entry->path(), status, /*follow=*/false);
    // Another process has just removed it.
    if (unknown == std::errc::no_such_file_or_directory)
      continue;
    bool isLink = fs::is_symlink_file(status);
    if (isLink)
      unknown = fs::status(entry->path(), status);
    entries.push_back({entry->path(), fs::is_regular_file(status),
                       fs::is_directory(status) && !isLink,
                       status.getLastModificationTime(), isLink, unknown});
  }
  if (error && error != std::errc::no_such_file_or_directory &&
      error != std::errc::not_a_directory)
    return cannotRead("the folder " + folder, error);
  std::ranges::sort(entries, {}, &FolderEntry::path);
  return entries;
}

Error removeFile(StringRef path) {
  if (std::error_code error = fs::remove(path))
    return badInput("cannot remove " + path + ": " + error.message() + ".");
  return Error::success();
}

Error createFolder(StringRef path) {
  std::error_code error =
      fs::create_directories(path, /*IgnoreExisting=*/true, fs::all_all);
  return error ? cannotWrite(path, error) : Error::success();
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
  static std::atomic<uint64_t> count = 0;
  auto parent = Sweeper::folder();
  if (!parent)
    return parent.takeError();
  std::string path = *parent + "/" + std::to_string(++count);
  if (std::error_code error = fs::create_directory(path))
    return noRoomIn(path, error);
  TempFolder made(path);
  if (Error error = made.checkRoom())
    return error;
  return made;
}

Error TempFolder::checkRoom() const {
  std::string probe = file(".room");
  int fd = -1;
  std::error_code error = fs::openFileForWrite(probe, fd);
  Descriptor opened(fd);
  if (!error)
    error = writeAll(fd, std::string(64 << 10, '.'));
  unlink(probe.c_str());
  return error ? noRoomIn(folder, error) : Error::success();
}

TempFolder::TempFolder(TempFolder &&other) noexcept
    : folder(std::exchange(other.folder, {})) {}

TempFolder::~TempFolder() {
  // The sweeper removes whatever this leaves.
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

} // namespace trireduce
