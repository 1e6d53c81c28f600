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

/// The records that worker/capture/sitecustomize.py has left, the oldest first.
std::vector<FolderEntry> recordsIn(StringRef folder, StringRef extension) {
  std::vector<FolderEntry> records = listFolder(folder);
  std::erase_if(records, [&](const FolderEntry &entry) {
    return !StringRef(entry.path).ends_with(extension);
  });
  std::ranges::sort(records, {}, &FolderEntry::modified);
  return records;
}

void addRecord(const json::Object &record, Capture &capture) {
  auto pipeline = llvm::expectedToOptional(
      Pipeline::parse(record.getString("pipeline").value_or("")));
  if (!pipeline)
    return;
  pipeline->disableThreading = false;
  ExtractedReproducer found{
      {record.getString("ir").value_or("").str(), pipeline->withoutOuterAny()},
      "the program"};
  for (ExtractedReproducer &known : capture.input.found)
    if (known.reproducer.str() == found.reproducer.str()) {
      ++known.copies;
      return;
    }
  capture.input.found.push_back(std::move(found));
  if (!capture.python.empty())
    return;
  capture.python = record.getString("python").value_or("");
  if (const json::Object *settings = record.getObject("environment"))
    for (const auto &[name, value] : *settings)
      capture.environment[name.str()] = value.getAsString().value_or("");
  if (const json::Object *codegen = record.getObject("codegen")) {
    capture.codegen = {codegen->getString("target").value_or("").str()};
    if (const json::Array *options = codegen->getArray("options"))
      for (const json::Value &option : *options)
        capture.codegen->options.push_back(
            option.getAsString().value_or("").str());
  }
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
  Command command{words.vec(),
                  {{"PYTHONPATH", path && *path ? *hook + ":" + path : *hook},
                   {"TRI_REDUCE_CAPTURE", folder.path()},
                   {"TRITON_ALWAYS_COMPILE", "1"},
                   {"TORCHINDUCTOR_FORCE_DISABLE_CACHES", "1"},
                   // Or an abort would take the last of the output with it.
                   {"PYTHONUNBUFFERED", "1"}}};
  command.arguments[0] = *program;
  return command;
}

/// Runs the program to its end, with its output in the file at `log`.
Error run(const Command &command, const TempFolder &folder,
          const std::string &log, double hangSeconds,
          llvm::function_ref<void(StringRef)> onOutput, Capture &capture) {
  Descriptor output(
      open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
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
  auto forward = [&] {
    StringRef chunk = llvm::expectedToOptional(reader->next()).value_or("");
    onOutput(chunk);
    return !chunk.empty();
  };
  process->wait({.megabytes = SIZE_MAX,
                 .cancelled =
                     [&] {
                       forward();
                       std::vector<FolderEntry> running =
                           recordsIn(folder.path(), ".running");
                       capture.hung =
                           !running.empty() &&
                           std::chrono::system_clock::now() -
                                   running[0].modified >
                               std::chrono::duration<double>(hangSeconds);
                       return capture.hung || wasInterrupted();
                     }},
                nullptr);
  capture.status = process->end();
  while (!wasInterrupted() && forward())
    ;
  return wasInterrupted() ? interrupted() : Error::success();
}

} // namespace

Expected<Capture> capture(ArrayRef<std::string> command, double hangSeconds,
                          llvm::function_ref<void(StringRef)> onOutput,
                          const LineObserver &observer) {
  auto folder = TempFolder::create();
  if (!folder)
    return folder.takeError();
  auto program = instrumented(command, *folder);
  if (!program)
    return program.takeError();
  Capture capture;
  std::string log = folder->file("output");
  if (Error error = run(*program, *folder, log, hangSeconds, onOutput, capture))
    return error;

  std::vector<FolderEntry> records = recordsIn(folder->path(), ".failed");
  // A program that ends well may leave compilations that it did not wait for.
  if (capture.status.code != 0 || capture.status.signal != 0) {
    std::vector<FolderEntry> running = recordsIn(folder->path(), ".running");
    records.insert(capture.hung ? records.begin() : records.end(),
                   running.begin(), running.end());
  }
  for (const FolderEntry &entry :
       ArrayRef(records).take_front(logs::maxReproducers))
    if (auto text = llvm::expectedToOptional(readFile(entry.path)))
      if (auto record = llvm::expectedToOptional(json::parse(*text));
          record && record->getAsObject())
        addRecord(*record->getAsObject(), capture);
  // A program need print nothing, and may print anything.
  auto logged = llvm::expectedToOptional(readInput(log, observer));
  if (logged && capture.input.found.empty())
    capture.input = std::move(*logged);
  return capture;
}

} // namespace trireduce
