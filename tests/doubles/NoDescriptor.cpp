/// Preloaded, this makes the program run out of descriptors for one call: the
/// one whose number is $NO_DESCRIPTOR_AT, among those that create any. Under a
/// real limit, it depends on the timing of threads which call that is. A folder
/// named `refused` shows that the call was reached.

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <string_view>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

const pid_t program = getpid();

/// The processes that the program starts are left alone.
std::atomic<long> callsLeft = [] {
  unsetenv("LD_PRELOAD");
  const char *number = std::getenv("NO_DESCRIPTOR_AT");
  return number ? std::strtol(number, nullptr, 10) : 0;
}();

template <typename... Arguments>
int unlessRefused(long call, Arguments... arguments) {
  if (getpid() != program || --callsLeft != 0)
    return static_cast<int>(syscall(call, arguments...));
  mkdir("refused", S_IRWXU);
  errno = EMFILE;
  return -1;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  // A worker's memory is polled, so those calls would change the numbering.
  if (std::string_view(path).starts_with("/proc/"))
    return openat(AT_FDCWD, path, flags, mode);
  return unlessRefused(SYS_openat, AT_FDCWD, path, flags, mode);
}

extern "C" DIR *opendir(const char *path) {
  int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return fd < 0 ? nullptr : fdopendir(fd);
}

extern "C" int memfd_create(const char *name, unsigned flags) noexcept {
  return unlessRefused(SYS_memfd_create, name, flags);
}

extern "C" int pipe2(int *ends, int flags) noexcept {
  return unlessRefused(SYS_pipe2, ends, flags);
}

extern "C" int pipe(int *ends) noexcept { return pipe2(ends, 0); }

extern "C" int socketpair(int domain, int type, int protocol,
                          int *ends) noexcept {
  return unlessRefused(SYS_socketpair, domain, type, protocol, ends);
}

// NOLINTEND(readability-identifier-naming)
