#ifndef TRI_REDUCE_CORPUS_STORE_BUCKET_H
#define TRI_REDUCE_CORPUS_STORE_BUCKET_H

#include "support/Json.h"
#include "support/Strings.h"

#include <map>
#include <set>

namespace trireduce {

/// One thing that is known of a bucket. docs/nightly.md has the types.
struct Event {
  /// Of this moment.
  static Event now(StringRef type, StringRef bucket, json::Object fields = {});

  StringRef text(StringRef key) const {
    return fields.getString(key).value_or("");
  }
  int64_t number(StringRef key) const {
    return fields.getInteger(key).value_or(0);
  }
  bool flag(StringRef key) const {
    return fields.getBoolean(key).value_or(false);
  }
  /// In microseconds since 1970.
  int64_t time() const { return number("time"); }

  json::Object fields;
};

/// All that is known of one bug. It is the same in whatever order the events
/// are added.
class Bucket {
public:
  enum class State { New, Known, Fixed, Regressed };

  void add(const Event &event);

  State state() const;
  bool isReduced() const { return !reduced.fields.empty(); }
  /// Of its reproducer. Empty if it has none.
  std::string ops() const {
    return isReduced() ? std::to_string(reduced.number("ops")) : "";
  }
  /// It has become new or regressed since a finished run last said so.
  bool isNews() const;
  /// 0 for a crash or a wrong result, 1 for a hang, 2 for a clean diagnostic,
  /// and 3 for a failure outside the compiler.
  int rank() const;
  /// The pass, if that is known, and the cause, on one line.
  std::string headline() const;
  json::Object toJson() const;

  std::string id;
  /// The ids of buckets that turned out to be this one.
  std::set<std::string> aliases;
  /// The first sighting, which describes it.
  Event first;
  /// The smallest reduction, if any.
  Event reduced;
  std::string url;
  size_t count = 0;
  int64_t lastSeen = 0;
  /// Sightings by day, as "2026-05-02".
  std::map<std::string, size_t> days;
  /// By compiler: when it was last tried, and "fails", "passes" or why neither.
  std::map<std::string, std::pair<int64_t, std::string>> versions;

private:
  int64_t lastFailed = 0, lastPassed = 0, lastMarked = 0, lastReported = 0;
};

/// "new".
StringRef nameOf(Bucket::State state);

/// "2026-05-02T10:00:00Z".
std::string formatTime(int64_t microseconds);

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_BUCKET_H
