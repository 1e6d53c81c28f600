#include "support/Interrupt.h"
#include "tools/Options.h"
#include "tools/Output.h"

#include <fcntl.h>

using namespace trireduce;

namespace {

Expected<ExitCode> run(int argc, char **argv, Options &options) {
  Expected<CommandFunction *> command = parseCommandLine(argc, argv, options);
  if (!command)
    return command.takeError();
  return *command ? (*command)(options) : ExitCode::Success;
}

/// A closed standard stream would be taken by the next file that is opened.
void reserveStandardStreams() {
  for (int stream = 0; stream < 3; ++stream)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDWR);
}

/// LLVM would end the program over a failed write, with the code of "it fails".
ExitCode checkStreams(ExitCode code) {
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error())
    code =
        printError({}, badInput("cannot write to stdout: " + error.message() +
                                ". Free some space."));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return code;
}

} // namespace

int main(int argc, char **argv) {
  reserveStandardStreams();
  catchInterrupts();
  Options options;
  Expected<ExitCode> code = run(argc, argv, options);
  return static_cast<int>(
      checkStreams(code ? *code : printError(options, code.takeError())));
}
