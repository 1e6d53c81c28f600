#include "corpus/store/Store.h"

#include "corpus/store/Aliases.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// A change that an older release would misread needs a new number, and a
/// migration from each earlier one.
constexpr int64_t format = 1;

/// The contents of `store.json`.
struct Marker {
  void mapJson(auto &map) { map.required("format", number); }

  int64_t number = format;
};

std::string textOf(const json::Value &value) {
  return formatJson(value, /*indent=*/2) + "\n";
}

std::string placeOfSighting(StringRef key) {
  return "seen/" + key.take_front(2).str() + "/" + key.str() + ".json";
}

std::string placeOfExaminations(StringRef key) {
  return "done/" + key.take_front(2).str() + "/" + key.str();
}

/// A killed run may leave the file that it was about to rename.
bool isTemporary(StringRef path) {
  return llvm::sys::path::extension(path).starts_with(".tmp");
}

} // namespace

Expected<Store> Store::open(StringRef folder, bool create) {
  if (folder.empty())
    return badInput("the path of a store is empty. Give a folder.");
  Store store(folder);
  std::string marker = store.pathOf("store.json");
  if (!fs::exists(marker)) {
    auto entries = listFolder(folder);
    if (!entries)
      return entries.takeError();
    bool isEmpty = llvm::all_of(*entries, [](const FolderEntry &entry) {
      return isTemporary(entry.path) ||
             llvm::sys::path::filename(entry.path).starts_with(".");
    });
    // Another run may have made it meanwhile.
    if (!create || (!isEmpty && !fs::exists(marker)))
      return badInput(
          folder + " is no store: it has no store.json. Give a store's folder" +
          (create ? ", or a new or empty one." : "."));
    if (Error error = store.write("store.json", textOf(toJson(Marker()))))
      return error;
  }
  auto text = readFile(marker);
  if (!text)
    return text.takeError();
  auto found = parseJsonAs<Marker>(*text);
  if (found && found->number > format)
    return badInput(folder + " is a store of format " + Twine(found->number) +
                    ", and this release knows " + Twine(format) +
                    ". Upgrade tri-reduce.");
  if (!found || found->number != format)
    return badInput(marker + " is damaged" +
                    (found ? "" : " (" + toString(found.takeError()) + ")") +
                    R"(. Restore it; it should hold {"format": 1}.)");
  return store;
}

Error Store::write(StringRef within, StringRef bytes) const {
  std::string path = pathOf(within);
  if (Error error = createFolder(llvm::sys::path::parent_path(path)))
    return error;
  return writeFile(path, bytes);
}

Expected<std::string> Store::readUnlessLink(const std::string &path) {
  if (fs::is_symlink_file(path))
    return badInput(path + " is a link, which is not followed.");
  return readFile(path);
}

Expected<Event> Store::read(StringRef within) const {
  auto text = readFile(pathOf(within));
  auto event = text ? Event::parse(*text) : text.takeError();
  if (event)
    return event;
  ErrorReport report = takeReport(event.takeError());
  report.isRejection = report.code == ExitCode::BadInput;
  return report.toError();
}

Error Store::walk(StringRef within, llvm::function_ref<Error(StringRef)> visit,
                  llvm::function_ref<Error(StringRef, Error)> skip) const {
  auto entries = listFolder(pathOf(within));
  if (!entries)
    return skip(within, entries.takeError());
  for (const FolderEntry &entry : *entries) {
    StringRef inner = StringRef(entry.path).drop_front(folder.size() + 1);
    // A file manager or a network file system may leave hidden files.
    if (isTemporary(inner) || llvm::sys::path::filename(inner).starts_with("."))
      continue;
    // A store may come from anyone, so a link could lead anywhere.
    if (Error error =
            entry.error && !entry.isLink
                ? skip(inner, cannotRead(entry.path, entry.error))
            : entry.isFolder ? walk(inner, visit, skip)
            : entry.isFile && !entry.isLink
                ? visit(inner)
                : skip(inner,
                       damaged(inner,
                               badInput("it is a link or a special file"))))
      return error;
  }
  return Error::success();
}

Error Store::walkWithWarnings(StringRef within,
                              llvm::function_ref<Error(StringRef)> visit,
                              Observer &observer) const {
  auto skip = [&](StringRef /*within*/, Error why) {
    return llvm::handleErrors(std::move(why), [&](const Rejection &rejection) {
      observer.onWarning(rejection.report.message);
    });
  };
  return walk(
      within, [&](StringRef file) { return skip(file, visit(file)); }, skip);
}

Error Store::damaged(StringRef within, Error why) const {
  return asRejection(badInput(pathOf(within) + " is damaged (" +
                              toString(std::move(why)) +
                              "), and is passed over. Restore or delete it."));
}

Expected<std::optional<Event>> Store::findSighting(StringRef key) const {
  auto event = read(placeOfSighting(key));
  if (event && std::holds_alternative<Seen>(event->what))
    return std::move(*event);
  if (Error error = unlessRejected(event.takeError()))
    return error;
  return std::nullopt;
}

Error Store::addSighting(StringRef key, const Event &event) const {
  assertInvariant(std::holds_alternative<Seen>(event.what),
                  "a sighting is a `seen` event");
  return write(placeOfSighting(key), event.str());
}

Error Store::addNote(const Event &event) const {
  std::string text = event.str();
  return write("notes/" + event.bucket + "/" + event.type().str() + "-" +
                   shortHash(text, 16) + ".json",
               text);
}

Expected<std::vector<Examined>> Store::findExaminations(StringRef key) const {
  auto entries = listFolder(pathOf(placeOfExaminations(key)));
  if (!entries)
    return entries.takeError();
  std::vector<Examined> records;
  for (const FolderEntry &entry : *entries) {
    if (!entry.isFile || entry.isLink || isTemporary(entry.path))
      continue;
    auto record = llvm::expectedToOptional(readJsonAs<Examined>(entry.path));
    // The keys become paths.
    if (record && llvm::all_of(record->sightings, [](StringRef sighting) {
          return llvm::all_of(sighting, llvm::isHexDigit);
        }))
      records.push_back(std::move(*record));
  }
  return records;
}

Error Store::addExamination(StringRef key, const Examined &examined) const {
  std::string text = textOf(toJson(examined));
  return write(placeOfExaminations(key) + "/" + shortHash(text, 16) + ".json",
               text);
}

Expected<std::string> Store::addFolder(StringRef bucket, StringRef name) const {
  std::string within = "buckets/" + bucket.str() + "/" + name.str();
  if (Error error = createFolder(pathOf(within)))
    return error;
  return within;
}

Expected<std::string> Store::readReproducer(const Bucket &bucket) const {
  return readUnlessLink(bucket.scripted
                            ? pathOf(bucket.scripted->path())
                            : reproducerPathOf(bucket.reduced.value()));
}

Expected<std::string> Store::readReport(const Bucket &bucket) const {
  return readUnlessLink(pathOf(bucket.scripted
                                   ? bucket.scripted->folder
                                   : bucket.reduced.value().folder) +
                        "/report.md");
}

Expected<std::string> Store::readExplanation(const Bucket &bucket) const {
  return readUnlessLink(pathOf(bucket.explained.value().path()));
}

Expected<std::vector<Bucket>> Store::buckets(Observer &observer) const {
  std::vector<Event> events;
  auto keep = [&](StringRef within) -> Error {
    auto event = read(within);
    if (event)
      events.push_back(std::move(*event));
    else if (event.errorIsA<Rejection>())
      return damaged(within, event.takeError());
    return event.takeError();
  };
  for (StringRef part : {"notes", "seen"})
    if (Error error = walkWithWarnings(part, keep, observer))
      return error;
  std::map<std::string, std::string> leaders = joinAliases(events);
  std::map<std::string, Bucket> byId;
  for (const Event &event : events) {
    auto leader = leaders.find(event.bucket);
    const std::string &id =
        leader == leaders.end() ? event.bucket : leader->second;
    Bucket &bucket = byId[id];
    bucket.id = id;
    if (event.bucket != id)
      bucket.aliases.insert(event.bucket);
    bucket.add(event);
  }
  std::vector<Bucket> all;
  for (auto &[id, bucket] : byId)
    if (bucket.count > 0 && id != noBucket)
      all.push_back(std::move(bucket));
  std::ranges::stable_sort(all, {}, [](const Bucket &bucket) {
    constexpr std::array<int, 4> urgency = {1, 2, 3, 0};
    return std::tuple(urgency[static_cast<size_t>(bucket.state())],
                      bucket.isIrOnly(), bucket.rank());
  });
  return all;
}

Error Store::summarize(ArrayRef<Bucket> buckets) const {
  for (const Bucket &bucket : buckets) {
    std::string within = "buckets/" + bucket.id + "/bucket.json",
                text = textOf(bucket.toJson());
    // One that cannot be read is written anew, like one that is out of date.
    std::string before;
    llvm::consumeError(readFile(pathOf(within)).moveInto(before));
    if (before != text)
      if (Error error = write(within, text))
        return error;
    for (const std::string &alias : bucket.aliases)
      if (Error error = removeFile(pathOf("buckets/" + alias + "/bucket.json")))
        return error;
  }
  return Error::success();
}

} // namespace trireduce
