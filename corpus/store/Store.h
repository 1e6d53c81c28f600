#ifndef TRI_REDUCE_CORPUS_STORE_STORE_H
#define TRI_REDUCE_CORPUS_STORE_STORE_H

#include "corpus/store/Bucket.h"
#include "corpus/store/Coverage.h"
#include "corpus/store/Unread.h"

namespace trireduce {

/// A folder of buckets. What it knows is a set of events, each a file that is
/// written once and atomically, after the files that it names. So it needs no
/// lock, any moment is a safe one to be killed at, and merging is copying.
class Store {
public:
  /// With `create`, a missing or empty folder becomes a store.
  static Expected<Store> open(StringRef folder, bool create);

  /// Returns the sighting that was recorded under `key`, if any. A damaged one
  /// counts as none, so that its input is taken up again.
  Expected<std::optional<Event>> findSighting(StringRef key) const;
  Error addSighting(StringRef key, const Event &event) const;
  Error addNote(const Event &event) const;

  /// Returns a record for each set of compilers that the input `key` is done
  /// on. A damaged one is left out, so that the input is taken up again.
  Expected<std::vector<Examined>> findExaminations(StringRef key) const;
  Error addExamination(StringRef key, const Examined &examined) const;

  /// Creates a folder for a reduction, and returns its path within the store.
  Expected<std::string> addFolder(StringRef bucket, StringRef name) const;
  std::string pathOf(StringRef within) const {
    return folder + "/" + within.str();
  }
  std::string reproducerPathOf(const Reduced &reduced) const {
    return pathOf(reduced.folder) + "/reproducer.mlir";
  }
  /// Returns the bucket's script, or else its IR. It has to have one of them.
  Expected<std::string> readReproducer(const Bucket &bucket) const;
  /// Returns the report that goes with that.
  Expected<std::string> readReport(const Bucket &bucket) const;
  /// The bucket has to have one.
  Expected<std::string> readExplanation(const Bucket &bucket) const;

  /// These are in StoredCoverage.cpp. The first returns the name of the input.
  Expected<std::string> addKeptInput(const KeptInput &input) const;
  /// One that is missing or damaged is a `Rejection`.
  Expected<KeptInput> readKeptInput(StringRef name) const;
  Error addCoverage(StringRef build, const CoverageRecord &record) const;
  /// Returns the coverage of each build, the one that was fuzzed last at the
  /// end. A damaged record is passed over with a warning.
  Expected<std::vector<BuildCoverage>> coverage(Observer &observer) const;

  /// Returns the buckets, the gravest first. A damaged event is passed over
  /// with a warning.
  Expected<std::vector<Bucket>> buckets(Observer &observer) const;
  /// Writes each one's `bucket.json`, which is for people. Only `merge` reads
  /// it, to tell whether events are missing.
  Error summarize(ArrayRef<Bucket> buckets) const;

  /// Adds all that `other` knows, except that its news were reported. What
  /// it lacks, or what cannot be read of it, goes to `unread`.
  Error merge(const Store &other, UnreadList &unread) const;

private:
  explicit Store(StringRef folder) : folder(folder) {}

  Error write(StringRef within, StringRef bytes) const;
  /// Calls `visit` with the path within the store of each file below `within`,
  /// and `skip` with each that is a link or cannot be listed. Only a link's
  /// error is a `Rejection`.
  Error walk(StringRef within, llvm::function_ref<Error(StringRef)> visit,
             llvm::function_ref<Error(StringRef, Error)> skip) const;
  /// Walks likewise, and turns each `Rejection` into a warning.
  Error walkWithWarnings(StringRef within,
                         llvm::function_ref<Error(StringRef)> visit,
                         Observer &observer) const;
  /// A store may come from anyone, and its pages may go anywhere.
  static Expected<std::string> readUnlessLink(const std::string &path);
  /// Returns the `Rejection` for an event that cannot be used.
  Error damaged(StringRef within, Error why) const;
  void findMissing(ArrayRef<std::string> summaries, UnreadList &unread) const;
  /// A file that is at fault itself is a `Rejection`.
  Expected<Event> read(StringRef within) const;

  std::string folder;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_STORE_H
