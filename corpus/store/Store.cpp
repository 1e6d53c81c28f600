#include "corpus/store/Store.h"

#include "support/Files.h"
#include "support/Interrupt.h"
#include "support/Regex.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// A change that an older release would misread needs a new number, and a
/// migration from each earlier one.
constexpr int64_t format = 1;

std::string textOf(json::Object object) {
  return llvm::formatv("{0:2}\n", json::Value(std::move(object)));
}

std::string placeOfSighting(StringRef key) {
  return "seen/" + key.take_front(2).str() + "/" + key.str() + ".json";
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
    bool isEmpty =
        llvm::all_of(listFolder(folder), [](const FolderEntry &entry) {
          return isTemporary(entry.path) ||
                 llvm::sys::path::filename(entry.path).starts_with(".");
        });
    // Another run may have made it meanwhile.
    if (!create || (!isEmpty && !fs::exists(marker)))
      return badInput(
          folder + " is no store: it has no store.json. Give a store's folder" +
          (create ? ", or a new or empty one." : "."));
    if (Error error =
            store.write("store.json", textOf(json::Object{{"format", format}})))
      return error;
  }
  auto text = readFile(marker);
  if (!text)
    return text.takeError();
  auto value = parseJson(*text);
  int64_t found = value && value->getAsObject()
                      ? value->getAsObject()->getInteger("format").value_or(0)
                      : 0;
  if (found > format)
    return badInput(folder + " is a store of format " + Twine(found) +
                    ", and this release knows " + Twine(format) +
                    ". Upgrade tri-reduce.");
  if (found != format)
    return badInput(
        marker + R"( is damaged. Restore it; it should hold {"format": 1}.)");
  return store;
}

Error Store::write(StringRef within, StringRef bytes) const {
  std::string path = pathOf(within);
  if (Error error = createFolder(llvm::sys::path::parent_path(path)))
    return error;
  return writeFile(path, bytes);
}

std::optional<Event> Store::read(StringRef within) const {
  // Ids and folders become paths, and a store may come from anyone.
  static const Regex id = R"(^[\w-]+$)", place = R"(^(?:buckets/[\w-]+/\w+)?$)";
  auto value = parseJson(
      llvm::expectedToOptional(readFile(pathOf(within))).value_or(""));
  Event event{value && value->getAsObject() ? std::move(*value->getAsObject())
                                            : json::Object()};
  if (!id.matches(event.text("bucket")) ||
      !place.matches(event.text("folder")) || event.time() <= 0)
    return std::nullopt;
  return event;
}

Error Store::walk(StringRef within,
                  llvm::function_ref<Error(StringRef)> visit) const {
  for (const FolderEntry &entry : listFolder(pathOf(within))) {
    StringRef inner = StringRef(entry.path).drop_front(folder.size() + 1);
    if (entry.isFolder || (entry.isFile && !isTemporary(inner) &&
                           !fs::is_symlink_file(entry.path)))
      if (Error error = entry.isFolder ? walk(inner, visit) : visit(inner))
        return error;
  }
  return Error::success();
}

std::optional<Event> Store::findSighting(StringRef key) const {
  return read(placeOfSighting(key));
}

Error Store::addSighting(StringRef key, const Event &event) const {
  return write(placeOfSighting(key), textOf(event.fields));
}

Error Store::addNote(const Event &event) const {
  std::string text = textOf(event.fields);
  return write("notes/" + event.text("bucket").str() + "/" +
                   event.text("type").str() + "-" + shortHash(text, 16) +
                   ".json",
               text);
}

Expected<std::string> Store::addFolder(StringRef bucket, StringRef name) const {
  std::string within = "buckets/" + bucket.str() + "/" + name.str();
  if (Error error = createFolder(pathOf(within)))
    return error;
  return within;
}

std::string Store::reproducerOf(const Bucket &bucket) const {
  std::string path = pathOf(bucket.reduced.text("folder")) + "/reproducer.mlir";
  return !bucket.isReduced() || fs::is_symlink_file(path)
             ? ""
             : llvm::expectedToOptional(readFile(path)).value_or("");
}

std::vector<Bucket>
Store::buckets(llvm::function_ref<void(StringRef)> onDamage) const {
  auto forEach = [&](StringRef within, bool complains,
                     llvm::function_ref<void(const Event &)> visit) {
    llvm::cantFail(walk(within, [&](StringRef path) {
      if (std::optional<Event> event = read(path))
        visit(*event);
      else if (complains)
        onDamage(pathOf(path));
      return Error::success();
    }));
  };
  // A form joins the buckets that were reduced to it, under the first of their
  // ids.
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver names(allocator);
  llvm::EquivalenceClasses<StringRef> classes;
  forEach("notes", false, [&](const Event &event) {
    if (!event.text("form").empty())
      classes.unionSets(names.save(event.text("bucket")),
                        names.save("~" + event.text("form")));
  });
  std::map<std::string, Bucket> byId;
  for (StringRef within : {"notes", "seen"})
    forEach(within, true, [&](const Event &event) {
      std::string own = event.text("bucket").str(), id = own;
      if (classes.contains(own))
        id = *std::min_element(classes.findLeader(own), classes.member_end());
      Bucket &bucket = byId[id];
      bucket.id = id;
      if (own != id)
        bucket.aliases.insert(own);
      bucket.add(event);
    });
  std::vector<Bucket> all;
  for (auto &[id, bucket] : byId)
    if (bucket.count > 0 && id != "none")
      all.push_back(std::move(bucket));
  std::ranges::stable_sort(all, {}, [](const Bucket &bucket) {
    constexpr std::array<int, 4> urgency = {1, 2, 3, 0};
    return std::pair(urgency[static_cast<size_t>(bucket.state())],
                     bucket.rank());
  });
  return all;
}

Error Store::summarize(ArrayRef<Bucket> buckets) const {
  for (const Bucket &bucket : buckets) {
    std::string within = "buckets/" + bucket.id + "/bucket.json",
                text = textOf(bucket.toJson());
    if (llvm::expectedToOptional(readFile(pathOf(within))) != text)
      if (Error error = write(within, text))
        return error;
    for (const std::string &alias : bucket.aliases)
      std::ignore = fs::remove(pathOf("buckets/" + alias + "/bucket.json"));
  }
  return Error::success();
}

Error Store::merge(const Store &other) const {
  for (StringRef part : {"buckets", "notes", "seen"})
    if (Error error = other.walk(part, [&](StringRef within) -> Error {
          StringRef name = llvm::sys::path::filename(within);
          if (wasInterrupted())
            return interrupted();
          if (name == "bucket.json" || name.starts_with("reported-") ||
              fs::exists(pathOf(within)))
            return Error::success();
          auto bytes = readFile(other.pathOf(within));
          return bytes ? write(within, *bytes) : bytes.takeError();
        }))
      return error;
  return Error::success();
}

} // namespace trireduce
