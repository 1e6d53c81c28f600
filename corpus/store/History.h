#ifndef TRI_REDUCE_CORPUS_STORE_HISTORY_H
#define TRI_REDUCE_CORPUS_STORE_HISTORY_H

#include "support/Strings.h"

#include <optional>
#include <set>

namespace trireduce {

/// On which compilers a bug has failed and passed, and so whether it is fixed.
/// It is the same in whatever order the results are added.
class History {
public:
  struct Build {
    auto operator<=>(const Build &) const = default;

    /// The hash is empty in the events of releases that recorded none.
    std::string name, hash;
  };

  void add(int64_t time, Build compiler, bool passes);

  /// Returns whether it has passed, and fails only on compilers from before
  /// its fix.
  bool isFixed() const { return lastFixed() > 0 && settle().failing.empty(); }
  /// Returns the last time at which a result made it fixed, or 0.
  int64_t lastFixed() const { return settle().lastFixed; }
  /// Returns whether a compiler of this name fails, and is not from before a
  /// fix.
  bool isOpenOn(StringRef name) const;

private:
  struct Outcome {
    std::set<Build> failing;
    int64_t lastFixed = 0;
  };
  const Outcome &settle() const;

  std::set<std::tuple<int64_t, Build, bool>> results;
  mutable std::optional<Outcome> outcome;
};

} // namespace trireduce

#endif // TRI_REDUCE_CORPUS_STORE_HISTORY_H
