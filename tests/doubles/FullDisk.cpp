/// Preloaded, this makes the disk fill up: once $FULL_DISK_AFTER files have
/// been renamed into place, a write to a temporary file stops halfway. So does
/// any write below $FULL_DISK_FOLDER.

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

std::atomic<long> renamed = 0;

bool isFull(int fd) {
  const char *limit = std::getenv("FULL_DISK_AFTER"),
             *folder = std::getenv("FULL_DISK_FOLDER");
  std::error_code ignored;
  std::filesystem::path path = std::filesystem::read_symlink(
      "/proc/self/fd/" + std::to_string(fd), ignored);
  return (folder && path.string().starts_with(folder)) ||
         (limit && renamed >= std::strtol(limit, nullptr, 10) &&
          path.extension().string().starts_with(".tmp"));
}

} // namespace

extern "C" int rename(const char *from, const char *to) noexcept {
  ++renamed;

  return static_cast<int>(syscall(SYS_renameat, AT_FDCWD, from, AT_FDCWD, to));
}

extern "C" ssize_t write(int fd, const void *bytes, size_t size) {
  if (!isFull(fd))
    return syscall(SYS_write, fd, bytes, size);
  syscall(SYS_write, fd, bytes, size / 2);
  errno = ENOSPC;
  return -1;
}
