#include "support/Interrupt.h"
#include "tools/Subcommands.h"

#include "llvm/ADT/STLExtras.h"

#include <fcntl.h>

using namespace trireduce;

namespace {

Expected<ExitCode> run(std::vector<std::string> arguments, Console &console) {
  const SubcommandInfo *info =
      llvm::find_if(subcommands(), [&](const SubcommandInfo &one) {
        return !arguments.empty() && arguments[0] == one.name;
      });
  if (info == subcommands().end())
    info = subcommands().begin();
  else
    arguments.erase(arguments.begin());
  std::unique_ptr<Subcommand> command = info->create();
  std::unique_ptr<Flags> flags = info->createFlags();
  command->addFlags(*flags, console);
  Expected<bool> parsed = flags->parse(arguments);
  if (parsed)
    return *parsed ? command->run(console) : ExitCode::Success;
  // The parser may not have got that far.
  console.printsJson = llvm::is_contained(
      llvm::make_range(arguments.begin(), llvm::find(arguments, "--")),
      "--json");
  return parsed.takeError();
}

/// Our own code throws nothing, but the standard library does when the system
/// runs out of memory or threads.
Expected<ExitCode> runGuarded(int argc, char **argv, Console &console) {
  try {
    return run({argv + 1, argv + argc}, console);
  } catch (const std::bad_alloc &) {
    return missing("out of memory. Free some, or lower -j.");
  } catch (const std::system_error &thrown) {
    return missing(Twine(thrown.what()) +
                   ". Check the limits of `ulimit -a`, or lower -j.");
  }
}

/// A closed standard stream would be taken by the next file that is opened.
void reserveStandardStreams() {
  for (int stream = 0; stream < 3; ++stream)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDWR);
}

/// LLVM would end the program over a failed write, with the code of "it fails".
ExitCode checkStreams(ExitCode code) {
  if (!Console::flush())
    code = Console().printError(
        badInput("cannot write to stdout: " + llvm::outs().error().message() +
                 ". Free some space."));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return code;
}

} // namespace

int main(int argc, char **argv) {
  reserveStandardStreams();
  catchInterrupts();
  Console console;
  Expected<ExitCode> code = runGuarded(argc, argv, console);
  return static_cast<int>(
      checkStreams(code ? *code : console.printError(code.takeError())));
}
