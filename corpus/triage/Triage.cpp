#include "corpus/triage/Triage.h"

#include "corpus/triage/InputFiles.h"
#include "corpus/triage/Intake.h"
#include "support/Interrupt.h"
#include "support/Parallel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace trireduce {
namespace {

/// Returns whether a replay of what MLIR wrote for a failure went wrong for a
/// reason that may pass, such as a full disk.
bool mayReplayLater(const TriagedInput &input) {
  return llvm::any_of(input.allReplays(), [&](const BatchReplay &replay) {
    return replay.error && !replay.error->isRejection && replay.reproducer &&
           input.isMeantToFail(
               input.loaded.input.reproducers[*replay.reproducer]);
  });
}

class Batch {
public:
  Batch(const TriageRequest &request, Observer &observer,
        llvm::function_ref<void(const TriageEntry &)> onEntry)
      : request(request), settings(request.batch), observer(observer),
        onEntry(onEntry), unread(observer),
        compilers(CompilerCache::Workload::Batch, observer) {}

  Expected<TriageResult> run() {
    if (Error error =
            inputFiles(request.paths, request.store, settings.shard, unread)
                .moveInto(files))
      return error;
    if (!request.store.folder.empty()) {
      auto opened = Intake::open(request.store, settings, compilers, observer);
      if (!opened)
        return opened.takeError();
      intake.emplace(std::move(*opened));
      ledger.emplace(intake->store, settings, compilers);
    }
    if (Error error = forEachInOrder(
            settings.jobs,
            [&](size_t index) { return !wasInterrupted() && enqueue(index); },
            [&](size_t index) { return examine(dequeue(index)); },
            [&](Item &item) { return take(item); }))
      return error;
    if (wasInterrupted())
      return interrupted();
    if (!intake && files.size() == 1 && !hasReadAny && !unread.entries.empty())
      return badInput(unread.entries.back().reason);
    if (!intake)
      return TriageResult{.unread = std::move(unread.entries)};
    const std::optional<ErrorReport> &shortage = intake->shortage;
    if (shortage)
      observer.onWarning("some inputs were not replayed or not reduced: " +
                         shortage->message);
    auto summary =
        publish(intake->store, request.store, observer, unread.entries);
    if (!summary)
      return summary.takeError();
    return TriageResult{std::move(*summary), !shortage,
                        std::move(unread.entries)};
  }

private:
  struct Item {
    TriageEntry entry;
    InputKey key;
    /// The number of its file, from 1.
    size_t number = 0;
    /// A member is read as its archive streams by, and a file by any thread.
    bool isMember = false;
    /// Why the store could not be read.
    std::optional<ErrorReport> error;
  };

  /// Returns the next member of the latest file, if that is an archive.
  std::optional<Document> nextMember(bool isFirst) {
    // A pipe cannot be opened twice, so all that it holds is one input.
    if (const std::string &path = files[begun - 1];
        isFirst && llvm::sys::fs::is_regular_file(path))
      // Reading it as a file will meet the same error.
      archive = llvm::expectedToOptional(DocumentReader::open(path));
    std::optional<Document> member = archive ? archive->next() : std::nullopt;
    members = isFirst ? 1 : members + 1;
    if (member && member->isMember)
      return member;
    archive.reset();
    return std::nullopt;
  }

  /// Prepares the item with this index, and returns whether there is one.
  bool enqueue(size_t index) {
    std::optional<Document> member =
        archive ? nextMember(/*isFirst=*/false) : std::nullopt;
    if (!member) {
      if (begun == files.size())
        return false;
      ++begun;
      member = nextMember(/*isFirst=*/true);
    }
    const std::string &path = files[begun - 1];
    // Two members may have one name.
    Item item{{{{member ? member->name : path}}},
              InputKey::ofFile(path, settings,
                               member ? std::to_string(members) +
                                            member->name.substr(path.size())
                                      : ""),
              begun,
              member.has_value()};
    if (member && isPending(item))
      item.entry.input =
          TriagedInput::read(*member, settings.compilers.at(0), settings.setup);
    std::scoped_lock lock(mutex);
    waiting.emplace(index, std::move(item));
    return true;
  }

  Item dequeue(size_t index) {
    std::scoped_lock lock(mutex);
    return std::move(waiting.extract(index).mapped());
  }

  /// Returns whether there is work to do on `item`, and otherwise fills it in.
  bool isPending(Item &item) const {
    std::optional<Event> sighting;
    if (ledger)
      if (Error error = ledger->findDone(item.key).moveInto(sighting))
        item.error = takeReport(std::move(error));
    if (sighting) {
      item.entry.seenBefore = std::get<Seen>(sighting->what);
      item.entry.bucket = sighting->bucket;
    }
    return !sighting && !item.error;
  }

  /// Several threads call this at once.
  Item examine(Item item) {
    TriagedInput &input = item.entry.input;
    if (!item.isMember && isPending(item))
      input = TriagedInput::read(input.loaded.name, settings.compilers.at(0),
                                 settings.setup);
    if (item.entry.seenBefore || item.error)
      return item;
    if (settings.replays && intake)
      input.replayEach(settings.compilers, settings.setup, compilers, observer);
    else if (settings.replays)
      input.replay(settings.compilers, settings.setup, compilers, observer);
    item.entry.bucket = input.loaded.diagnosis.lead().bucket();
    return item;
  }

  Error addToStore(Item &item, Intake &store, const Ledger &done) {
    const TriagedInput &input = item.entry.input;
    auto added = store.add(input, item.key);
    if (!added)
      return added.takeError();
    item.entry.bucket = added->bucket();
    std::vector<Unread> parts = unreplayedPartsOf(input);
    // An upgrade drops passes and syntax, which loses no failure that is
    // stored.
    if (!parts.empty() && input.loaded.input.reproducers.size() == 1 &&
        added->buckets.empty()) {
      if (Error error =
              done.findKnownFailures(item.key).moveInto(added->sightingKeys))
        return error;
      if (!added->sightingKeys.empty())
        parts[0].code = ExitCode::Success;
    }
    llvm::append_range(parts, unreadPartsOf(input));
    bool isDone = added->isDone && !mayReplayLater(input);
    for (const Unread &part : parts) {
      isDone &= part.code == ExitCode::Success;
      unread.add(part);
    }
    if (isDone)
      if (Error error =
              done.markDone(item.key, input, std::move(added->sightingKeys),
                            added->wasCutShort))
        return error;
    observer.onProgress(llvm::formatv(
        "[{0}/{1}] {2}: {3}", item.number, files.size(), input.loaded.name,
        added->buckets.empty() ? noBucket.str()
                               : llvm::join(added->buckets, ", ")));
    return Error::success();
  }

  Error take(Item &item) {
    const TriagedInput &input = item.entry.input;
    if (wasInterrupted())
      return interrupted();
    if (item.error)
      return item.error->toError();
    if (input.error && files.size() == 1 && !item.isMember && !intake)
      return input.error->toError();
    hasReadAny |= !input.error;
    // With no store, the entry itself shows these.
    if (!intake)
      llvm::append_range(unread.entries, unreadPartsOf(input));
    else if (ledger && !item.entry.seenBefore)
      if (Error error = addToStore(item, *intake, *ledger))
        return error;
    onEntry(item.entry);
    return Error::success();
  }

  const TriageRequest &request;
  const BatchSettings &settings;
  Observer &observer;
  const llvm::function_ref<void(const TriageEntry &)> onEntry;
  UnreadList unread;
  CompilerCache compilers;
  std::optional<Intake> intake;
  std::optional<Ledger> ledger;

  std::vector<std::string> files;
  /// How many files have been begun, and how many members of the latest.
  size_t begun = 0, members = 0;
  bool hasReadAny = false;
  std::optional<DocumentReader> archive;
  /// The items that no thread has taken yet, by their indices.
  std::map<size_t, Item> waiting;
  std::mutex mutex;
};

} // namespace

Expected<TriageResult>
triage(const TriageRequest &request, Observer &observer,
       llvm::function_ref<void(const TriageEntry &)> onEntry) {
  if (Error error = request.batch.setup.check())
    return error;
  return Batch(request, observer, onEntry).run();
}

} // namespace trireduce
