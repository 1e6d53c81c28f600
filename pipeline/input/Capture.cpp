#include "pipeline/input/Capture.h"

#include "pipeline/backends/Runtime.h"
#include "pipeline/input/logs/Bounds.h"
#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Json.h"

#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <unistd.h>

namespace trireduce {
namespace {

/// One compilation, as worker/capture/sitecustomize.py records it.
struct Record {
  void mapJson(auto &map) {
    map.required("ir", ir);
    map.required("pipeline", pipeline);
    map.required("python", python);
    map.required("target", settings.target);
    map.required("options", settings.options);
    map.required("environment", settings.environment);
    map.required("sources", sourceFiles);
    map.required("lowered", isLowered);
  }

  std::string ir, pipeline, python;
  CompileSettings settings;
  std::vector<std::string> sourceFiles;
  /// Its passes succeeded, so what failed came after them.
  bool isLowered = false;
};

/// Returns the files of one kind of record, the oldest first.
Expected<std::vector<FolderEntry>> recordsIn(StringRef folder,
                                             StringRef extension) {
  auto records = listFolder(folder);
  if (!records)
    return records;
  std::erase_if(*records, [&](const FolderEntry &entry) {
    return !StringRef(entry.path).ends_with(extension);
  });
  std::ranges::sort(*records, {}, &FolderEntry::modified);
  return records;
}

Expected<ExtractedReproducer> readRecord(StringRef path) {
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  auto record = parseJsonAs<Record>(*text);
  if (!record)
    return record.takeError();
  auto pipeline = Pipeline::parse(record->pipeline);
  if (!pipeline)
    return pipeline.takeError();
  pipeline->disableThreading = false;
  return ExtractedReproducer{
      .reproducer = {std::move(record->ir), pipeline->withoutOuterAny(),
                     std::move(record->settings)},
      .origin = "the program",
      .failsInCodegen = record->isLowered,
      .provenance = {.python = record->python,
                     .sourceFiles = {record->sourceFiles.begin(),
                                     record->sourceFiles.end()}}};
}

void addDistinct(ExtractedReproducer added, Input &input) {
  for (ExtractedReproducer &known : input.reproducers)
    if (known.reproducer.str() == added.reproducer.str() &&
        known.reproducer.settings == added.reproducer.settings &&
        known.provenance.python == added.provenance.python) {
      ++known.copies;
      return;
    }
  input.reproducers.push_back(std::move(added));
}

Error readRecords(StringRef folder, Observer &observer, Capture &capture) {
  std::vector<FolderEntry> records, running;
  if (Error error = recordsIn(folder, ".failed").moveInto(records))
    return error;
  // A program that ends well may leave compilations that it did not wait for.
  if (capture.status.code != 0 || capture.status.signal != 0)
    if (Error error = recordsIn(folder, ".running").moveInto(running))
      return error;
  records.insert(capture.hung ? records.begin() : records.end(),
                 running.begin(), running.end());
  capture.isRecorded = !records.empty();
  for (const FolderEntry &entry : records)
    if (capture.input.reproducers.size() == logs::maxReproducers)
      ++capture.input.omitted;
    else if (auto extracted = readRecord(entry.path))
      addDistinct(std::move(*extracted), capture.input);
    else
      observer.onWarning(
          "a compilation failed, but its record is unreadable: " +
          toString(extracted.takeError()));
  return Error::success();
}

Expected<Command> instrumented(ArrayRef<std::string> words,
                               const TempFolder &folder) {
  std::optional<std::string> program = findProgram(words[0]);
  if (!program)
    return missing(
        "there is no program " + words[0] +
        ". Give the command as you run it, as in `-- python kernel.py`.");
  auto hook = workerFile("capture");
  if (!hook)
    return hook.takeError();
  const char *path = std::getenv("PYTHONPATH");
  Command command{
      words.vec(),
      {{"PYTHONPATH", path && *path ? *hook + ":" + path : *hook},
       {"TRI_REDUCE_CAPTURE", folder.path()},
       {"TRITON_ALWAYS_COMPILE", "1"},
       {"TORCHINDUCTOR_FORCE_DISABLE_CACHES", "1"},
       // Without this, an abort would take the last of the output with it.
       {"PYTHONUNBUFFERED", "1"}}};
  command.arguments[0] = *program;
  return command;
}

/// Runs the program to its end, with its output in the file at `log`.
Error run(const Command &command, const TempFolder &folder,
          const std::string &log, double hangSeconds, Observer &observer,
          Capture &capture) {
  Descriptor output(
      open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (output.get() < 0)
    return systemError("cannot create a file for the program's output");
  // In a process group of its own, a read from the terminal would stop it.
  Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  auto reader = FileReader::open(log);
  if (!reader)
    return reader.takeError();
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
  auto isHung = [&] {
    auto running = recordsIn(folder.path(), ".running");
    if (!running) {
      failure = takeReport(running.takeError());
      return false;
    }
    return !running->empty() &&
           std::chrono::system_clock::now() - running->front().modified >
               std::chrono::duration<double>(hangSeconds);
  };
  process->wait({.megabytes = SIZE_MAX,
                 .cancelled =
                     [&] {
                       forwardOutput();
                       capture.hung = isHung();
                       return capture.hung || failure || wasInterrupted();
                     }},
                nullptr);
  capture.status = process->end();
  while (!wasInterrupted() && forwardOutput())
    ;
  if (wasInterrupted())
    return interrupted();
  return failure ? failure->toError() : Error::success();
}

} // namespace

Expected<Capture> capture(ArrayRef<std::string> command, double hangSeconds,
                          Observer &observer, const LineHandler &onLine) {
  auto folder = TempFolder::create();
  if (!folder)
    return folder.takeError();
  auto program = instrumented(command, *folder);
  if (!program)
    return program.takeError();
  Capture capture;
  std::string log = folder->file("output");
  if (Error error = run(*program, *folder, log, hangSeconds, observer, capture))
    return error;
  if (Error error = readRecords(folder->path(), observer, capture))
    return error;
  auto logged = readInput(log, onLine);
  if (logged.errorIsA<Interruption>())
    return logged.takeError();
  // A program need print nothing, and may print anything.
  if (!logged)
    observer.onDetail("The program's output is no log: " +
                      toString(logged.takeError()));
  else if (capture.input.reproducers.empty())
    capture.input = std::move(*logged);
  return capture;
}

} // namespace trireduce
