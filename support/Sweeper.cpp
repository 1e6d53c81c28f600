#include "support/Sweeper.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <random>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// Returns the entries of a folder of /proc that are numbers.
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

/// Kills the processes whose environment has `mark`. Returns whether there were
/// any.
bool killMarked(StringRef mark) {
  bool any = false;
  for (int pid : numbersIn("/proc"))
    if (auto environment = llvm::MemoryBuffer::getFileAsStream(
            "/proc/" + Twine(pid) + "/environ");
        environment && (*environment)->getBuffer().contains(mark))
      any |= kill(pid, SIGKILL) == 0;
  return any;
}

[[noreturn]] void sweep(int lifeline, int writeEnd, StringRef mark,
                        StringRef folder) {
  // Whoever reads the program's output waits for every copy of its pipes to
  // close. Closing these first also frees the descriptor that the listing
  // takes, if there was none left.
  for (int fd : {writeEnd, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fd != lifeline)
      close(fd);
  for (int fd : numbersIn("/proc/self/fd"))
    if (fd != lifeline)
      close(fd);
  setsid();
  for (int number : {SIGINT, SIGTERM, SIGHUP})
    signal(number, SIG_IGN);
  char byte = 0;
  std::ignore = TEMP_FAILURE_RETRY(read(lifeline, &byte, 1));
  // A process that is killed may just have forked.
  for (int rounds = 100; rounds > 0 && killMarked(mark); --rounds)
    usleep(2000);
  // LLVM's function would leave sockets and FIFOs. Nobody is left to tell if
  // this fails.
  std::error_code ignored;
  std::filesystem::remove_all(folder.str(), ignored);
  _exit(0);
}

Error noTemporaryFolder(std::error_code error) {
  return badInput("cannot create a temporary folder: " + error.message() +
                  ". Point TMPDIR at a writable one.");
}

} // namespace

Expected<const Sweeper &> Sweeper::get() {
  static Sweeper sweeper;
  static std::mutex starting;
  std::scoped_lock lock(starting);
  if (sweeper.pid < 0)
    if (Error error = sweeper.start())
      return error;
  return sweeper;
}

Error Sweeper::start() {
  std::random_device random;
  std::string name = llvm::utohexstr(uint64_t{random()} << 32 | random());
  // Each run has a variable of its own, so that a run within a run has both.
  entry = "TRI_REDUCE_RUN_" + name + "=1";
  llvm::SmallString<128> temporary;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, temporary);
  if (std::error_code error = fs::make_absolute(temporary))
    return noTemporaryFolder(error);
  path = (temporary + "/tri-reduce-" + name).str();

  std::array<int, 2> ends = {};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return systemError("cannot create a pipe");
  Descriptor readEnd(ends[0]), writeEnd(ends[1]);
  pid = fork();
  if (pid == 0)
    sweep(readEnd.get(), writeEnd.get(), entry, path);
  if (pid < 0)
    return systemError("cannot start a process");
  lifeline = std::move(writeEnd);
  return Error::success();
}

Sweeper::~Sweeper() {
  lifeline = Descriptor();
  // The wait is bounded, since reading the environment of an unrelated process
  // blocks while that process is stuck on a dead disk.
  for (int ticks = 2500;
       pid > 0 && ticks > 0 && waitpid(pid, nullptr, WNOHANG) == 0; --ticks)
    usleep(200);
}

Expected<std::string> Sweeper::folder() {
  Expected<const Sweeper &> sweeper = get();
  if (!sweeper)
    return sweeper.takeError();
  if (std::error_code error = fs::create_directory(
          sweeper->path, /*IgnoreExisting=*/true, fs::owner_all))
    return noTemporaryFolder(error);
  return sweeper->path;
}

} // namespace trireduce
