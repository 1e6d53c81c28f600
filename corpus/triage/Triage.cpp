#include "corpus/triage/Triage.h"

#include "corpus/triage/InputFiles.h"
#include "corpus/triage/Intake.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// Returns the key of a file's sighting. A file counts again once it is written
/// again, or is examined in another way. Stdin always does.
std::string keyOf(const std::string &path, StringRef fingerprint) {
  llvm::sys::fs::file_status status;
  llvm::SmallString<128> real;
  bool isFile = path != "-" && !llvm::sys::fs::status(path, status) &&
                !llvm::sys::fs::real_path(path, real);
  auto time = isFile ? status.getLastModificationTime()
                     : std::chrono::system_clock::now();
  return shortHash(llvm::formatv("{0}|{1}|{2}|{3}", real, status.getSize(),
                                 time.time_since_epoch().count(), fingerprint)
                       .str(),
                   16);
}

class Batch {
public:
  Batch(const TriageRequest &request, std::vector<std::string> files,
        Observer &observer,
        llvm::function_ref<void(const TriageEntry &)> onEntry)
      : request(request), settings(request.batch),
        fingerprint(settings.fingerprint()), files(std::move(files)),
        observer(observer), onEntry(onEntry),
        compilers(CompilerCache::Workload::Batch, observer) {}

  Expected<TriageResult> run() {
    if (!request.store.folder.empty()) {
      auto opened = Intake::open(request.store, settings, compilers, observer);
      if (!opened)
        return opened.takeError();
      intake.emplace(std::move(*opened));
    }
    if (Error error = forEachInOrder(
            settings.jobs,
            [&](size_t index) {
              return index < files.size() && !wasInterrupted();
            },
            [&](size_t index) { return examine(files[index]); },
            [&](Item &item) { return take(item); }))
      return error;
    if (wasInterrupted())
      return interrupted();
    if (!intake)
      return TriageResult();
    const std::optional<ErrorReport> &shortage = intake->shortage;
    if (shortage)
      observer.onWarning("some inputs were not replayed or not reduced: " +
                         shortage->message);
    auto summary = publish(intake->store, request.store, observer);
    if (!summary)
      return summary.takeError();
    return TriageResult{std::move(*summary), !shortage};
  }

private:
  struct Item {
    TriageEntry entry;
    std::string key;
    /// Why the store could not be read.
    std::optional<ErrorReport> error;
  };

  /// Several threads call this at once.
  Item examine(const std::string &path) {
    Item item{{{{path}}}, keyOf(path, fingerprint)};
    std::optional<Event> sighting;
    if (intake)
      if (Error error =
              intake->store.findSighting(item.key).moveInto(sighting)) {
        item.error = takeReport(std::move(error));
        return item;
      }
    if (sighting) {
      item.entry.seenBefore = std::get<Seen>(sighting->what);
      item.entry.bucket = sighting->bucket;
      return item;
    }
    TriagedInput &input = item.entry.input;
    input = TriagedInput::read(path, settings.compilers.at(0), settings.setup);
    if (settings.replays)
      input.replay(settings.compilers, settings.setup, compilers, observer);
    item.entry.bucket = input.loaded.diagnosis.lead().bucket();
    return item;
  }

  Error take(Item &item) {
    TriageEntry &entry = item.entry;
    const TriagedInput &input = entry.input;
    ++taken;
    if (wasInterrupted())
      return interrupted();
    if (item.error)
      return item.error->toError();
    if (input.error && files.size() == 1 && !intake)
      return input.error->toError();
    if (intake && !entry.seenBefore) {
      if (Error error = intake->add(input, item.key).moveInto(entry.bucket))
        return error;
      const std::optional<ErrorReport> &why =
          input.replays.empty() ? input.error : input.replays[0].error;
      observer.onProgress(llvm::formatv(
          "[{0}/{1}] {2}: {3}{4}", taken, files.size(), input.loaded.name,
          entry.bucket, why ? " (" + printable(why->message, 200) + ")" : ""));
    }
    onEntry(entry);
    return Error::success();
  }

  const TriageRequest &request;
  const BatchSettings &settings;
  const std::string fingerprint;
  const std::vector<std::string> files;
  Observer &observer;
  const llvm::function_ref<void(const TriageEntry &)> onEntry;
  CompilerCache compilers;
  std::optional<Intake> intake;

  size_t taken = 0;
};

} // namespace

Expected<TriageResult>
triage(const TriageRequest &request, Observer &observer,
       llvm::function_ref<void(const TriageEntry &)> onEntry) {
  if (Error error = request.batch.setup.check())
    return error;
  auto files =
      inputFiles(request.paths, request.store, request.batch.shard, observer);
  if (!files)
    return files.takeError();
  return Batch(request, std::move(*files), observer, onEntry).run();
}

} // namespace trireduce
