/// Implements `Store::merge`.

#include "corpus/store/Store.h"
#include "support/Files.h"
#include "support/Interrupt.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace trireduce {
namespace {

/// What a `bucket.json` says was there when it was written.
struct Listed {
  void mapJson(auto &map) {
    map.required("id", id);
    map.required("count", count);
  }

  std::string id;
  uint64_t count = 0;
};

} // namespace

/// A store that was uploaded or copied in part has nothing to show for it but
/// its summaries and its notes.
void Store::findMissing(ArrayRef<std::string> summaries,
                        UnreadList &unread) const {
  // They are read first, since a run may be adding to the store.
  std::vector<Listed> listed;
  for (const std::string &within : summaries) {
    auto text = readFile(pathOf(within));
    // It is derived, so one that is damaged only tells nothing.
    if (auto one = llvm::expectedToOptional(text ? parseJsonAs<Listed>(*text)
                                                 : text.takeError()))
      listed.push_back(std::move(*one));
  }
  // Whatever cannot be read has been named while it was copied.
  Observer silent;
  auto found = llvm::expectedToOptional(buckets(silent));
  if (!found)
    return;
  std::map<std::string, size_t> counts;
  for (const Bucket &bucket : *found) {
    counts[bucket.id] = bucket.count;
    for (const std::string &alias : bucket.aliases)
      counts[alias] = bucket.count;
    for (const std::string &path :
         {bucket.reduced ? reproducerPathOf(*bucket.reduced) : "",
          bucket.scripted ? pathOf(bucket.scripted->path()) : "",
          bucket.explained ? pathOf(bucket.explained->path()) : ""})
      if (!path.empty() && fs::access(path, fs::AccessMode::Exist) ==
                               std::errc::no_such_file_or_directory)
        unread.add(path, badInput("the reproducer " + path +
                                  " is missing. Copy the store again, whole."));
  }
  for (const Listed &one : listed)
    if (size_t count = counts[one.id]; count < one.count)
      unread.add(pathOf("seen"),
                 badInput(pathOf("seen") + " lacks " +
                          countOf(one.count - count, "event") +
                          " of the bucket " + one.id +
                          ". Copy the store again, whole. If they are gone for "
                          "good, delete " +
                          pathOf("buckets/" + one.id + "/bucket.json") + "."));
}

Error Store::merge(const Store &other, UnreadList &unread) const {
  auto skip = [&](StringRef within, Error why) -> Error {
    if (why.isA<Interruption>())
      return why;
    unread.add(other.pathOf(within), std::move(why));
    return Error::success();
  };
  std::vector<std::string> summaries;
  auto copy = [&](StringRef within) -> Error {
    StringRef name = llvm::sys::path::filename(within);
    if (wasInterrupted())
      return interrupted();
    if (name == "bucket.json")
      summaries.push_back(within.str());
    if (name == "bucket.json" || name.starts_with("reported-") ||
        fs::exists(pathOf(within)))
      return Error::success();
    auto bytes = readFile(other.pathOf(within));
    if (!bytes)
      return skip(within, bytes.takeError());
    if (within.starts_with("notes/") || within.starts_with("seen/"))
      if (Error error = Event::parse(*bytes).takeError())
        return skip(within, other.damaged(within, std::move(error)));
    return write(within, *bytes);
  };
  // Each part names files of those before it.
  for (StringRef part :
       {"buckets", "notes", "seen", "done", "inputs", "coverage"})
    if (Error error = other.walk(part, copy, skip))
      return error;
  other.findMissing(summaries, unread);
  return Error::success();
}

} // namespace trireduce
