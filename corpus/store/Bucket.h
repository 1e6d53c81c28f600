#ifndef TRI_REDUCE_CORPUS_STORE_BUCKET_H
#define TRI_REDUCE_CORPUS_STORE_BUCKET_H

#include "corpus/store/Event.h"
#include "corpus/store/History.h"

#include <map>
#include <set>

namespace trireduce {

/// All that is known of one bug. It is the same in whatever order the events
/// are added.
class Bucket {
public:
  enum class State { New, Known, Fixed, Regressed };

  void add(const Event &event);

  State state() const;
  /// Returns its state on one compiler, if it has failed or passed there.
  std::optional<State> stateOn(const std::string &compiler) const;
  /// Returns the ops of its reproducer, or an empty string if it has none.
  std::string ops() const {
    return reduced ? std::to_string(reduced->ops) : "";
  }
  /// Returns whether it has become new or regressed since a finished run last
  /// said so.
  bool isNews() const;
  /// Returns 0 for a crash or a wrong result, 1 for a hang, 2 for a clean
  /// diagnostic, and 3 for a failure outside the compiler.
  int rank() const;
  /// Returns whether only mutants of IR have shown it, so that no program is
  /// known to.
  bool isIrOnly() const { return mutants == count && !scripted; }
  /// Returns the pass, if that is known, and the cause, on one line.
  std::string headline() const;
  /// Returns a label and a text for each of its kernel, test, target and origin
  /// that is known, such as "kernel" and "add and 2 more".
  std::vector<std::pair<StringRef, std::string>> whereabouts() const;
  json::Object toJson() const;

  std::string id;
  /// The ids of buckets that turned out to be this one.
  std::set<std::string> aliases;
  /// The first sighting, which describes it.
  Seen first;
  /// Each kernel, test and target of its sightings, and when it was first seen.
  std::map<std::string, int64_t> kernels, tests, targets;
  /// The smallest reduction, if any.
  std::optional<Reduced> reduced;
  /// The smallest script, if any.
  std::optional<Scripted> scripted;
  std::optional<Explained> explained;
  /// For each signature of generated kernels, when it was first noted, and the
  /// features that trigger it.
  std::map<std::string, std::pair<int64_t, std::vector<std::string>>> triggers;
  /// The text of that script or else that reduction, and of the explanation.
  /// They are read only for pages.
  std::string reproducer, explanation;
  std::string url;
  size_t count = 0;
  int64_t firstSeen = 0, lastSeen = 0;
  /// The number of sightings on each day, which is written as "2026-05-02".
  std::map<std::string, size_t> days;
  /// For each compiler, when it was last tried, and "fails", "passes" or why it
  /// did neither.
  std::map<std::string, std::pair<int64_t, std::string>> versions;

private:
  void noteResult(const std::string &compiler, const std::string &result,
                  int64_t time);

  History history;
  /// How many of its sightings are mutants of IR.
  size_t mutants = 0;
  int64_t lastMarked = 0, lastReported = 0;
};

/// Returns a word such as "new".
StringRef nameOf(Bucket::State state);

/// Returns a time such as "2026-05-02T10:00:00Z".
std::string formatTime(int64_t microseconds);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_BUCKET_H
