#include "pipeline/input/Journal.h"

#include "support/Files.h"
#include "support/Json.h"
#include "support/Strings.h"
#include "support/Watch.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace trireduce {
namespace {

using Fate = Compilation::Fate;

struct Origin {
  void mapJson(auto &map) {
    map.required("script_line", scriptLine);
    place.mapJson(map);
  }

  uint64_t scriptLine = 0;
  ProgramLine place;
};

/// One compilation, as tri_capture/recorder.py writes it.
struct Record {
  void mapJson(auto &map) {
    map.required("python", compilation.python);
    map.required("triton", compilation.tritonVersion);
    map.required("torch", compilation.torchVersion);
    map.required("environment", settings.environment);
    map.required("test", test);
    map.optional("target", settings.target);
    map.optional("options", settings.options);
    map.optional("kernel", compilation.kernelName);
    map.optional("config", compilation.config);
    map.optional("tuning", compilation.tuning);
    map.optional("earliest", compilation.earliestIr);
    map.optional("stage", compilation.stage);
    map.optional("script", script);
    map.optional("origins", origins);
    map.optional("losses", compilation.losses);
    map.optional("ir", ir);
    map.optional("pipeline", pipeline);
    map.optional("sources", sourceFiles);
    map.optional("lowered", isLowered);
    map.optional("too_old", compilation.isTooOldForIr);
    map.optional("cause", compilation.cause);
    map.optional("calls", compilation.calls);
    map.optional("raised", raised);
    map.optional("time", compilation.raisedAt);
  }

  Compilation compilation;
  CompileSettings settings;
  std::string test, script, ir, pipeline;
  std::vector<Origin> origins;
  std::vector<std::string> sourceFiles;
  /// Its passes succeeded, so what failed came after them.
  bool isLowered = false;
  /// The text of its exception.
  std::string raised;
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
  std::ranges::stable_sort(*records, {}, &FolderEntry::modified);
  return records;
}

/// The file of a kernel that compiled, which CompiledKernel.cpp reads too.
struct KernelRecord {
  void mapJson(auto &map) { map.required("compilation", record); }

  Record record;
};

/// Moves the IR and the script of a record into its compilation.
Expected<Record> completed(Expected<Record> record) {
  if (!record)
    return record;
  Compilation &compilation = record->compilation;
  compilation.target = record->settings.target;
  if (!record->test.empty())
    compilation.tests = {record->test};
  if (!record->script.empty()) {
    Kernel &kernel = compilation.kernel.emplace(
        Kernel{.script = record->script, .target = compilation.target});
    for (const auto &[name, value] : record->settings.environment)
      (namesFile(value) ? kernel.paths : kernel.variables)[name] = value;
  }
  for (const Origin &origin : record->origins)
    compilation.origins[origin.scriptLine] = origin.place;
  if (record->ir.empty())
    return record;
  auto pipeline = Pipeline::parse(record->pipeline);
  if (!pipeline)
    return pipeline.takeError();
  pipeline->disableThreading = false;
  compilation.ir = ExtractedReproducer{
      .reproducer = {std::move(record->ir), pipeline->withoutOuterAny(),
                     std::move(record->settings)},
      .origin = "the program",
      .failsInCodegen = record->isLowered,
      .provenance = {.python = compilation.python,
                     .sourceFiles = {record->sourceFiles.begin(),
                                     record->sourceFiles.end()}}};
  return record;
}

/// Calls `visit` with each line of a file that need not exist.
Error forEachLine(StringRef folder, StringRef name,
                  llvm::function_ref<void(StringRef)> visit) {
  std::string path = (folder + "/" + name).str();
  if (!llvm::sys::fs::exists(path))
    return Error::success();
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  llvm::for_each(linesOf(*text), visit);
  return Error::success();
}

/// Returns the last compilation before `ending` whose exception that repeats.
Compilation *findCause(const Ending &ending, std::vector<Record> &records) {
  // Tests may run side by side, so the test's own come first. But a pool of
  // workers, such as Inductor's, has the name of whichever test started it.
  for (bool needsSameTest : {true, false})
    for (Record &record : llvm::reverse(records))
      if (!record.raised.empty() &&
          record.compilation.raisedAt <= ending.time &&
          (needsSameTest ? record.test == ending.test
                         : record.compilation.fate == Fate::Caught) &&
          StringRef(ending.text).contains(record.raised))
        return &record.compilation;
  return nullptr;
}

/// Returns a text that is equal for compilations that are bound to fail alike.
std::string identityOf(const Compilation &compilation) {
  std::string text = compilation.python;
  // A message may name a temporary file, so it counts only if there is no more.
  if (!compilation.kernel && !compilation.ir)
    text += compilation.cause;
  if (const std::optional<Kernel> &kernel = compilation.kernel)
    text += kernel->script + formatJson(JsonWriter::valueOf(kernel->paths));
  if (const std::optional<ExtractedReproducer> &ir = compilation.ir) {
    const CompileSettings &settings = ir->reproducer.settings;
    text += ir->reproducer.str() + settings.target +
            shellJoin(settings.options) +
            formatJson(JsonWriter::valueOf(settings.environment));
  }
  return shortHash(text + compilation.kernelName + compilation.config, 16);
}

std::vector<Compilation> distinct(std::vector<Record> records) {
  std::vector<Compilation> all;
  std::map<std::string, size_t> places;
  for (Record &record : records) {
    Compilation &added = record.compilation;
    auto [place, isNew] = places.try_emplace(identityOf(added), all.size());
    if (isNew) {
      all.push_back(std::move(added));
      continue;
    }
    Compilation &known = all[place->second];
    ++known.copies;
    known.endedAt = std::max(known.endedAt, added.endedAt);
    known.fate = std::max(known.fate, added.fate);
    for (const std::string &test : added.tests)
      if (!llvm::is_contained(known.tests, test))
        known.tests.push_back(test);
  }
  std::ranges::stable_partition(
      all, [](const Compilation &one) { return one.ir.has_value(); });
  return all;
}

} // namespace

Expected<std::string> Journal::findHung(StringRef folder, double seconds) {
  auto running = recordsIn(folder, ".running");
  if (!running)
    return running.takeError();
  for (const FolderEntry &entry : *running) {
    // The name starts with the pid. A process that has died has no memory.
    int pid = 0;
    llvm::sys::path::filename(entry.path).consumeInteger(10, pid);
    if (std::chrono::system_clock::now() - entry.modified >
            std::chrono::duration<double>(seconds) &&
        residentBytes(pid) > 0)
      return entry.path;
  }
  return "";
}

Expected<Compilation> Journal::readCompiled(StringRef folder, StringRef hash) {
  auto file =
      readJsonAs<KernelRecord>((folder + "/kernels/" + hash + ".json").str());
  auto record = file ? completed(std::move(file->record)) : file.takeError();
  if (!record)
    return asRejection(record.takeError());
  return std::move(record->compilation);
}

Expected<Journal> Journal::read(StringRef folder, StringRef hung,
                                Observer &observer) {
  std::vector<Record> records;
  for (StringRef extension : {".failed", ".running"}) {
    auto entries = recordsIn(folder, extension);
    if (!entries)
      return entries.takeError();
    for (const FolderEntry &entry : *entries) {
      auto record = completed(readJsonAs<Record>(entry.path));
      if (!record) {
        observer.onWarning(
            "a compilation failed, but its record is unreadable: " +
            toString(record.takeError()));
        continue;
      }
      bool isHung = entry.path == hung;
      if (extension == ".running")
        record->compilation.fate = isHung ? Fate::Hung : Fate::Unfinished;
      records.insert(isHung ? records.begin() : records.end(),
                     std::move(*record));
    }
  }

  Journal journal;
  auto readEnding = [&](StringRef line) {
    auto ending = parseJsonAs<Ending>(line);
    if (!ending)
      return observer.onWarning("the record of an exception is unreadable: " +
                                toString(ending.takeError()));
    journal.endings.push_back(*ending);
    Compilation *cause = findCause(*ending, records);
    if (ending->isThread) {
      if (cause)
        cause->fate = std::max(cause->fate, Fate::EndedThread);
      return;
    }
    bool isTest = !ending->test.empty();
    if (!isTest)
      journal.otherEnding = cause ? "" : ending->summary;
    if (cause)
      cause->fate =
          std::max(cause->fate, isTest ? Fate::FailedTest : Fate::EndedProcess);
    if (cause && isTest)
      cause->tests = {ending->test};
    else if (cause)
      cause->endedAt = ending->time;
  };
  if (Error error = forEachLine(folder, "endings", readEnding))
    return error;
  if (Error error = forEachLine(folder, "lost", [&](StringRef kernel) {
        ++journal.lostLaunches[kernel.str()];
      }))
    return error;
  journal.sawCompilation = llvm::sys::fs::exists(folder + "/compiled");
  if (Error error = forEachLine(folder, "warnings", [&](StringRef warning) {
        journal.warnings.insert(warning.str());
      }))
    return error;
  journal.compilations = distinct(std::move(records));
  return journal;
}

} // namespace trireduce
