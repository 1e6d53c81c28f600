#ifndef TRI_REDUCE_CORPUS_STORE_STORE_H
#define TRI_REDUCE_CORPUS_STORE_STORE_H

#include "corpus/store/Bucket.h"
#include "support/Error.h"

namespace trireduce {

/// A folder of buckets. What it knows is a set of events, each a file that is
/// written once and atomically, after the files that it names. So it needs no
/// lock, any moment is a safe one to be killed at, and merging is copying.
class Store {
public:
  /// With `create`, a missing or empty folder becomes a store.
  static Expected<Store> open(StringRef folder, bool create);

  /// The sighting that was recorded under `key`, if any.
  std::optional<Event> findSighting(StringRef key) const;
  Error addSighting(StringRef key, const Event &event) const;
  Error addNote(const Event &event) const;

  /// Creates a folder for a reduction, and returns its path within the store.
  Expected<std::string> addFolder(StringRef bucket, StringRef name) const;
  std::string pathOf(StringRef within) const {
    return folder + "/" + within.str();
  }
  /// The text of a bucket's smallest reproducer. Empty if it has none.
  std::string reproducerOf(const Bucket &bucket) const;

  /// The gravest first. A file that is no event goes to `onDamage`, and is
  /// passed over.
  std::vector<Bucket>
  buckets(llvm::function_ref<void(StringRef path)> onDamage) const;
  /// Writes each one's `bucket.json`, which is for people and is never read.
  Error summarize(ArrayRef<Bucket> buckets) const;

  /// Adds all that `other` knows, except that its news were reported.
  Error merge(const Store &other) const;

private:
  explicit Store(StringRef folder) : folder(folder) {}

  Error write(StringRef within, StringRef bytes) const;
  /// Calls `visit` with the path within the store of each file below `within`.
  Error walk(StringRef within,
             llvm::function_ref<Error(StringRef)> visit) const;
  std::optional<Event> read(StringRef within) const;

  std::string folder;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_STORE_H
