#include "support/MemoryFile.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace trireduce {
namespace {

void readAt(int fd, size_t offset, size_t count, std::string &into) {
  size_t done = into.size();
  into.resize(done + count);
  while (done < into.size()) {
    ssize_t got =
        pread(fd, &into[done], into.size() - done, static_cast<off_t>(offset));
    if (got <= 0)
      break;
    done += got;
    offset += got;
  }
  into.resize(done);
}

} // namespace

Descriptor::~Descriptor() {
  if (fd >= 0)
    close(fd);
}

std::string Descriptor::path() const {
  return ("/proc/" + Twine(getpid()) + "/fd/" + Twine(fd)).str();
}

std::string adviceOnShortage(int errorNumber) {
  if (errorNumber == EMFILE || errorNumber == ENFILE)
    return ". Raise the limit with `ulimit -n`, or lower -j.";
  if (errorNumber == ENOMEM || errorNumber == EAGAIN || errorNumber == ENOSPC)
    return ". Free some memory or processes, or lower -j.";
  return "";
}

Error systemError(const Twine &what) {
  std::error_code error = llvm::errnoAsErrorCode();
  return missing(what + ": " + error.message() +
                 adviceOnShortage(error.value()));
}

Expected<MemoryFile> MemoryFile::create() {
  int fd = memfd_create("tri-reduce", MFD_CLOEXEC);
  if (fd < 0)
    return systemError("cannot create a file in memory");
  // Writers then follow a truncation without being told.
  fcntl(fd, F_SETFL, O_APPEND);
  return MemoryFile(fd);
}

size_t MemoryFile::size() const {
  struct stat status = {};
  return fstat(fd(), &status) == 0 ? status.st_size : 0;
}

Error MemoryFile::assign(StringRef bytes) const {
  if (ftruncate(fd(), 0) != 0)
    return systemError("cannot empty a file in memory");
  if (bytes.empty())
    return Error::success();
  while (!bytes.empty()) {
    ssize_t written = write(fd(), bytes.begin(), bytes.size());
    if (written < 0)
      return systemError("cannot write to a file in memory");
    bytes = bytes.drop_front(written);
  }
  lseek(fd(), 0, SEEK_SET);
  return Error::success();
}

std::string MemoryFile::read(size_t limit) const {
  std::string bytes;
  size_t total = size();
  if (total <= limit) {
    readAt(fd(), 0, total, bytes);
    return bytes;
  }
  readAt(fd(), 0, limit / 2, bytes);
  bytes += '\n';
  readAt(fd(), total - limit / 2, limit / 2, bytes);
  return bytes;
}

Expected<Streams> Streams::create() {
  auto input = MemoryFile::create();
  if (!input)
    return input.takeError();
  auto output = MemoryFile::create();
  if (!output)
    return output.takeError();
  auto errors = MemoryFile::create();
  if (!errors)
    return errors.takeError();
  return Streams{std::move(*input), std::move(*output), std::move(*errors)};
}

} // namespace trireduce
