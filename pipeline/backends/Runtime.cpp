#include "pipeline/backends/Runtime.h"

#include "support/Files.h"
#include "support/Sweeper.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <unistd.h>

namespace trireduce {

Expected<std::string> workerFile(StringRef name) {
  std::string path = (llvm::sys::path::parent_path(programFolder()) +
                      "/lib/tri-reduce/" + name)
                         .str();
  if (!llvm::sys::fs::exists(path))
    return missing(path + " is missing. The program needs the lib folder "
                          "beside its bin folder; build or install it again.");
  return path;
}

Error preloadRuntime(Command &command) {
  auto library = workerFile("libtri-reduce-runtime.so");
  if (!library)
    return library.takeError();
  // The loader splits its list at spaces and colons, and knows no quoting.
  if (library->find_first_of(" :") != std::string::npos) {
    static const Descriptor opened(
        open(library->c_str(), O_RDONLY | O_CLOEXEC));
    *library = opened.path();
  }
  auto extend = [&](const char *name, const std::string &value) {
    const char *own = std::getenv(name);
    command.environment[name] = own ? own + (":" + value) : value;
  };
  extend("LD_PRELOAD", *library);
  // A compiler built with AddressSanitizer would refuse to come second.
  extend("ASAN_OPTIONS", "verify_asan_link_order=0");
  // A compiler that is killed cannot remove its own temporary files.
  // Most need none, so a machine with no place for them is no reason to stop.
  if (auto folder = Sweeper::folder())
    command.environment["TMPDIR"] = *folder;
  else
    llvm::consumeError(folder.takeError());
  return Error::success();
}

} // namespace trireduce
