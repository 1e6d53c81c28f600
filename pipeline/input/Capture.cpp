#include "pipeline/input/Capture.h"

#include "pipeline/backends/Runtime.h"
#include "support/Files.h"
#include "support/Interrupt.h"

#include <fcntl.h>
#include <unistd.h>

namespace trireduce {
namespace {

Expected<Command> instrumented(ArrayRef<std::string> words,
                               const CaptureSettings &settings,
                               const TempFolder &folder) {
  std::optional<std::string> program = findProgram(words[0]);
  if (!program)
    return missing(
        "there is no program " + words[0] +
        ". Give the command as you run it, as in `-- python kernel.py`.");
  auto hook = workerFile("capture");
  if (!hook)
    return hook.takeError();
  Command command{
      words.vec(),
      {{"PYTHONPATH", prependedToVariable("PYTHONPATH", *hook)},
       {"TRI_REDUCE_TARGET", settings.target},
       {"TRI_REDUCE_CHECK", settings.launches.checksLaunches() ? "1" : ""},
       {"TRI_REDUCE_PRELUDE", settings.prelude},
       {"TRI_REDUCE_CAPTURE", folder.path()},
       {"TRITON_ALWAYS_COMPILE", "1"},
       {"TORCHINDUCTOR_FORCE_DISABLE_CACHES", "1"},
       // Without this, an abort would take the last of the output with it.
       {"PYTHONUNBUFFERED", "1"}}};
  // Inductor's own launcher would go around Triton's, which is watched.
  if (settings.launches.checksLaunches())
    command.environment["TORCHINDUCTOR_USE_STATIC_CUDA_LAUNCHER"] = "0";
  command.arguments[0] = *program;
  return command;
}

/// Runs the program to its end, with its output in the file at `log`. Returns
/// the record of the compilation for which it was stopped, if it was.
Expected<std::string> run(const Command &command, const TempFolder &folder,
                          const std::string &log,
                          const CaptureSettings &settings, Observer &observer,
                          ExitStatus &status) {
  Descriptor output(
      open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (output.get() < 0)
    return systemError("cannot create a file for the program's output");
  // In a process group of its own, a read from the terminal would stop it.
  Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  auto reader = FileReader::open(log);
  if (!reader)
    return reader.takeError();
  auto socket = ProgramSocket::listenIn(folder.path());
  if (!socket)
    return socket.takeError();
  auto process = Process::start(
      command, isatty(STDIN_FILENO) ? nothing.get() : STDIN_FILENO,
      output.get(), output.get());
  if (!process)
    return process.takeError();
  // Each of these ends the wait if it fails.
  std::optional<ErrorReport> failure;
  auto forwardOutput = [&] {
    Expected<StringRef> chunk = reader->next();
    if (!chunk) {
      failure = takeReport(chunk.takeError());
      return false;
    }
    observer.onProgramOutput(*chunk);
    return !chunk->empty();
  };
  std::string hung;
  auto shouldStop = [&] {
    forwardOutput();
    while (std::unique_ptr<ProgramChannel> channel = socket->accept())
      settings.launches.serve(std::move(channel));
    if (Error error = Journal::findHung(folder.path(), settings.hangSeconds)
                          .moveInto(hung))
      failure = takeReport(std::move(error));
    return !hung.empty() || failure || wasInterrupted() ||
           settings.launches.isSatisfied();
  };
  process->wait({.megabytes = SIZE_MAX, .cancelled = shouldStop}, nullptr);
  status = process->end();
  while (!wasInterrupted() && forwardOutput())
    ;
  if (Error error = settings.launches.finish(folder.path()))
    return error;
  if (wasInterrupted())
    return interrupted();
  if (failure)
    return failure->toError();
  return hung;
}

} // namespace

Expected<Capture> capture(ArrayRef<std::string> command,
                          const CaptureSettings &settings, Observer &observer,
                          const LineHandler &onLine) {
  auto folder = TempFolder::create();
  if (!folder)
    return folder.takeError();
  auto program = instrumented(command, settings, *folder);
  if (!program)
    return program.takeError();
  Capture capture;
  std::string log = folder->file("output");
  auto hung = run(*program, *folder, log, settings, observer, capture.status);
  if (!hung)
    return hung.takeError();
  if (Error error = folder->checkRoom())
    return error;
  if (!hung->empty())
    observer.onProgress("Stopped the program: a compilation took more than " +
                        formatSeconds(settings.hangSeconds) + ".");
  if (Error error = Journal::read(folder->path(), *hung, observer)
                        .moveInto(capture.journal))
    return error;
  auto logged = readInput(log, onLine);
  if (logged.errorIsA<Interruption>())
    return logged.takeError();
  // A program need print nothing, and may print anything.
  if (!logged)
    observer.onDetail("The program's output is no log: " +
                      toString(logged.takeError()));
  else
    capture.logged = std::move(*logged);
  return capture;
}

} // namespace trireduce
