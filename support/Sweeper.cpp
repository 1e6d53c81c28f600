#include "support/Sweeper.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <random>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// The entries of a folder of /proc that are numbers.
std::vector<int> numbersIn(StringRef folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (int number = 0;
        llvm::to_integer(llvm::sys::path::filename(entry->path()), number))
      numbers.push_back(number);
  return numbers;
}

/// Returns whether there were any.
bool killMarked(StringRef mark) {
  bool any = false;
  for (int pid : numbersIn("/proc"))
    if (auto environment = llvm::MemoryBuffer::getFileAsStream(
            "/proc/" + Twine(pid) + "/environ");
        environment && (*environment)->getBuffer().contains(mark))
      any |= kill(pid, SIGKILL) == 0;
  return any;
}

[[noreturn]] void sweep(int lifeline, StringRef mark, StringRef folder) {
  setsid();
  for (int number : {SIGINT, SIGTERM, SIGHUP})
    signal(number, SIG_IGN);
  for (int fd : numbersIn("/proc/self/fd"))
    if (fd != lifeline)
      close(fd);
  char byte = 0;
  std::ignore = TEMP_FAILURE_RETRY(read(lifeline, &byte, 1));
  // One that is killed may just have forked.
  for (int rounds = 100; rounds > 0 && killMarked(mark); --rounds)
    usleep(2000);
  std::ignore = fs::remove_directories(folder);
  _exit(0);
}

} // namespace

const Sweeper &Sweeper::get() {
  static const Sweeper sweeper;
  return sweeper;
}

Sweeper::Sweeper() {
  std::random_device random;
  std::string name = llvm::utohexstr(uint64_t{random()} << 32 | random());
  // The name is its own, so that a run within a run has both marks.
  entry = "TRI_REDUCE_RUN_" + name + "=1";
  llvm::SmallString<128> temporary;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, temporary);
  std::ignore = fs::make_absolute(temporary);
  path = (temporary + "/tri-reduce-" + name).str();

  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return;
  Descriptor other(ends[0]);
  lifeline = Descriptor(ends[1]);
  pid = fork();
  if (pid == 0)
    sweep(other.get(), entry, path);
}

Sweeper::~Sweeper() {
  lifeline = Descriptor();
  if (pid < 0)
    std::ignore = fs::remove_directories(path);
  // A stranger that is stuck on a dead disk can hold up the look at its
  // environment.
  for (int ticks = 2500;
       pid > 0 && ticks > 0 && waitpid(pid, nullptr, WNOHANG) == 0; --ticks)
    usleep(200);
}

Expected<std::string> Sweeper::folder() const {
  if (std::error_code error =
          fs::create_directory(path, /*IgnoreExisting=*/true, fs::owner_all))
    return badInput("cannot create a temporary folder: " + error.message() +
                    ". Point TMPDIR at a writable one.");
  return path;
}

} // namespace trireduce
